#pragma once

#include "sim/cardiac/kernels/stepper.hpp"

namespace rotor::cardiac {

// v5's arithmetic in the plainest kernel there is: a thread a cell, and a launch a step.
std::unique_ptr<Stepper> make_plain_step();

}  // namespace rotor::cardiac
