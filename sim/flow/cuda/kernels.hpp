#pragma once

#include <cstddef>

#include "sim/cardiac/tissue/tissue.hpp"

struct CUstream_st;

namespace rotor::flow {

void scale_on_gpu(double* to, double factor, const double* from, std::size_t count, CUstream_st* stream);

struct Difference {
  unsigned long long values;  // of E and R that differ in any bit
  double largest;             // NaN if either tissue holds one there
};

// Of two tissues of one size and precision on the GPU.
Difference compare_on_gpu(const cardiac::Tissue& one, const cardiac::Tissue& other);

}  // namespace rotor::flow
