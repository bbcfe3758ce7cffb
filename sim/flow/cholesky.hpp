#pragma once

#include "sim/flow/algebra.hpp"
#include "sim/flow/threads.hpp"

namespace rotor::flow {

struct CholeskySettings {
  int tiles = 5;    // a side of the matrix
  int size = 1024;  // a side of a tile
  int places = 0;   // as in GpuPartition
  Threads threads;

  static constexpr int usual_size_on_threads = 384;
  // Without the first, even one thread goes wrong.
  static constexpr std::array clauses{"syrk.in",    "potrf.inout", "trsm.inout", "trsm.in",
                                      "syrk.inout", "gemm.in",     "gemm.inout"};
  static constexpr int max_tiles = 16;
  static constexpr int max_size = 8192;
  bool operator==(const CholeskySettings&) const = default;
};

// Whether rounding explains the residual of a matrix of n rows.
bool is_rounding(double residual, double n);

// Refuses settings out of range, and a matrix that the memories could not hold.
void check(const CholeskySettings& settings);

// Factors a symmetric positive definite matrix that starts and ends on the host. Throws if the residual is more than
// rounding explains, unless a clause was taken away.
Trace run_cholesky(Runtime& runtime, Algebra& algebra, const CholeskySettings& settings);

}  // namespace rotor::flow
