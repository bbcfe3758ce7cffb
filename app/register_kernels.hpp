#pragma once

#include "sim/flow/heart/strips_kernel.hpp"
#include "sim/improve/evolved_kernel.hpp"

namespace rotor::app {

// The heart's engine does not know the engines that are built on it, so the program registers their kernels.
inline void register_kernels() {
  improve::register_evolved_kernel();
  flow::register_strips_kernel();
}

}  // namespace rotor::app
