#pragma once

#include <functional>

#include "sim/check/run/arrays.hpp"
#include "sim/check/run/step_plan.hpp"
#include "sim/emulator/device.hpp"

namespace rotor::check {

struct Stopped : std::exception {};

// Takes a version's steps in the emulator. An access out of bounds does not end them, and shared memory starts at zero,
// so that a faulty kernel gives what it often gives on a card.
class Emulation {
 public:
  // May change how a launch is run, just before it.
  using Adjust = std::function<void(const Call&, emulator::LaunchOptions&)>;

  explicit Emulation(const Version& version, std::stop_token stop = {}, int threads = 1)
      : version_(version), stop_(std::move(stop)), device_(version.program->module, threads) {}

  // Leaves the result in E_prev and R. Throws emulator::Fault, Stopped, or InputError for a launch that no card takes.
  void step(const StepPlan& plan, Arrays& arrays, const Adjust& adjust = nullptr);
  // The same without the swap and without Rotor's part in the ghost cells.
  void launch(const Call& call, const Arrays& arrays, const Adjust& adjust = nullptr);

  const emulator::Memory& memory() { return device_.memory(); }
  // Of the launch that was begun last.
  int launch_number() const { return launch_number_; }

 private:
  const Version& version_;
  std::stop_token stop_;
  emulator::Device device_;
  int launch_number_ = 0;
};

// Random arrays, with their ghost cells filled if that is the host's job at the start.
Arrays starting_arrays(const StepPlan& plan, std::uint64_t seed);
// The array that a buffer of an Emulation is, if it is no variable of the program.
std::optional<Quantity> array_of(const emulator::Memory& memory, const emulator::Buffer* buffer);

// Throws InputError if the blocks at the corners, the edges and the middle of this very grid do not stay in bounds and
// end. It is quick at any size, and comes before anything is launched on a GPU.
void require_safe(const Version& version, BlockShape block, int n);

}  // namespace rotor::check
