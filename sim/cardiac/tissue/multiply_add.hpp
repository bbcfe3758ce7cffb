#pragma once

#include "sim/cardiac/tissue/precision.hpp"

namespace rotor::cardiac {

// Keeps the calling thread's widest multiply-add units busy, and returns the flops.
double run_multiply_adds(Precision precision, int rounds);

}  // namespace rotor::cardiac
