#pragma once

#include "sim/improve/evolved_kernel.hpp"

namespace rotor::app {

// The heart's engine does not know the engines that are built on it, so the program introduces them.
inline void add_guest_kernels() { improve::add_evolved_kernel(); }

}  // namespace rotor::app
