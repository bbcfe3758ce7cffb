#pragma once

#include "sim/cardiac/kernels/kernel_table.hpp"

namespace rotor::cardiac {

inline constexpr KernelOption compensation_option{
    "the compensation of rounding",
    0,
    0,
    1,
    KernelOption::Control::checkbox,
    "Compensate rounding",
    "In f32, carry what each step's rounding loses into the next. It is slower, and "
    "for grids of 3000 and more."};

inline bool is_compensated(const Setup& setup) {
  return setup.get(compensation_option) != 0 && setup.precision == Precision::f32 &&
         find_kernel(setup.kernel).has_option(compensation_option);
}

}  // namespace rotor::cardiac
