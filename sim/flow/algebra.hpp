#pragma once

#include "sim/flow/runtime.hpp"

namespace rotor::flow {

// The four kernels of a tiled Cholesky factorisation, on square tiles stored by columns.
class Algebra {
 public:
  virtual ~Algebra() = default;
  // a = l, the lower triangle with l l' = a
  virtual void potrf(const TaskContext& context, int size, double* a) = 0;
  // b = b inverse(l')
  virtual void trsm(const TaskContext& context, int size, const double* l, double* b) = 0;
  // c = c - a a', in the lower triangle
  virtual void syrk(const TaskContext& context, int size, const double* a, double* c) = 0;
  // c = c - a b'
  virtual void gemm(const TaskContext& context, int size, const double* a, const double* b, double* c) = 0;
};

}  // namespace rotor::flow
