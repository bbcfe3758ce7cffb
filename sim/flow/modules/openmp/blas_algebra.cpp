#include <cblas.h>
#include <f77blas.h>

#include "sim/flow/loader.hpp"

namespace rotor::flow {
namespace {

class BlasAlgebra final : public Algebra {
 public:
  // The tasks are all the parallelism there is.
  BlasAlgebra() { openblas_set_num_threads(1); }

  void potrf(const TaskContext& /*context*/, int size, double* a) override {
    char lower = 'L';
    int failed_at = 0;  // the residual shows a failure
    BLASFUNC(dpotrf)(&lower, &size, a, &size, &failed_at);
  }
  void trsm(const TaskContext& /*context*/, int size, const double* l, double* b) override {
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, size, size, 1, l, size, b, size);
  }
  void syrk(const TaskContext& /*context*/, int size, const double* a, double* c) override {
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, size, size, -1, a, size, 1, c, size);
  }
  void gemm(const TaskContext& /*context*/, int size, const double* a, const double* b, double* c) override {
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, size, size, size, -1, a, size, b, size, 1, c, size);
  }
};

}  // namespace
}  // namespace rotor::flow

rotor::flow::Algebra* rotor_new_blas_algebra() { return new rotor::flow::BlasAlgebra; }
