#pragma once

#include <array>
#include <memory>

#include "sim/cardiac/kernels/stepper.hpp"

// The versions that are written as students of the cardiacsim assignment write theirs. The same files run on the GPU
// and in the emulator.
namespace rotor::cardiac {

enum class Version { v1, v2, v3, v4, v4t };
inline constexpr std::array version_names{"v1", "v2", "v3", "v4", "v4t"};

std::unique_ptr<Stepper> make_on_gpu(Version version, const Setup& setup);
std::unique_ptr<Stepper> make_emulated(Version version, const Setup& setup);
// Empty if this build can emulate them.
std::string emulation_unavailable_reason();

inline constexpr KernelOption ghost_launch_option{
    "the launch for ghost cells",
    0,
    0,
    1,
    KernelOption::Control::checkbox,
    "A launch for ghost cells",
    "Fill the ghost cells in a launch of their own before each step. Otherwise the kernel mirrors the edges itself."};
// A kernel for each loop means one for the ghost cells too, so v1 starts with it.
inline constexpr KernelOption v1_ghost_launch_option{
    "v1's launch for ghost cells", 1, 0, 1, KernelOption::Control::checkbox, ghost_launch_option.label,
    ghost_launch_option.help};
inline constexpr KernelOption copy_option{
    "the copy to the host",
    0,
    0,
    1,
    KernelOption::Control::checkbox,
    "Copy to host each step",
    "Copy E to the host's memory after every step, as a program that plots there would"};

}  // namespace rotor::cardiac
