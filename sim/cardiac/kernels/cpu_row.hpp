#pragma once

#include "sim/cardiac/kernels/fold.hpp"

namespace rotor::cardiac {

// One step of one row. All pointers are aligned to cache lines, and there is room for
// the cells rounded up to row_granule_bytes.
template <class Real>
struct RowStep {
  Real* north;  // receives the new E, since nothing needs the row above any more
  const Real* centre;
  const Real* south;
  Real* r;
  const Real* minus_sides;  // with alphas, only for a row that touches scar
  const Real* alphas;
  int cells;
};

inline constexpr int row_granule_bytes = 64;

template <class Real>
using RowKernel = void (*)(const Coefficients<Real>&, const RowStep<Real>&);

// The version for the widest vectors that this processor has.
RowKernel<float> best_row_kernel(float);
RowKernel<double> best_row_kernel(double);

}  // namespace rotor::cardiac
