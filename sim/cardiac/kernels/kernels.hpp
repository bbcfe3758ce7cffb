#pragma once

#include "sim/cardiac/stepper.hpp"
#include "sim/gpu/device.hpp"

namespace rotor::cardiac {

std::unique_ptr<Stepper> make_serial(const Setup& setup);
std::unique_ptr<Stepper> make_cpu(const Setup& setup);
std::unique_ptr<Stepper> make_v1(const Setup& setup);
std::unique_ptr<Stepper> make_v2(const Setup& setup);
std::unique_ptr<Stepper> make_v3(const Setup& setup);
std::unique_ptr<Stepper> make_v4(const Setup& setup);
std::unique_ptr<Stepper> make_v5(const Setup& setup);
// v5 as it would run on a lesser card than the one at hand.
std::unique_ptr<Stepper> make_v5_for(const gpu::Device& card);

// The instruction set that the cpu kernel uses on this processor.
std::string simd_target();

}  // namespace rotor::cardiac
