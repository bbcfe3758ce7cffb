#pragma once

#include "sim/flow/algebra.hpp"

namespace rotor::flow {

struct CholeskySettings {
  int tiles = 5;    // a side of the matrix
  int size = 1024;  // a side of a tile
  int places = 0;   // as in GpuPartition

  static constexpr int max_tiles = 16;
  static constexpr int max_size = 8192;
  bool operator==(const CholeskySettings&) const = default;
};

// Refuses settings out of range, and a matrix that the memories could not hold.
void check(const CholeskySettings& settings);

// Factors a symmetric positive definite matrix that starts and ends on the host. Throws if the residual is more than
// rounding explains.
Trace run_cholesky(Runtime& runtime, Algebra& algebra, const CholeskySettings& settings);

}  // namespace rotor::flow
