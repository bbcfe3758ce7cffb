// The build leaves this file out where the libraries are missing, but clang-tidy reads every file.
#if __has_include(<cusolverDn.h>)
#include <cublas_v2.h>
#include <cusolverDn.h>

#include <optional>

#include "sim/flow/loader.hpp"
#include "sim/gpu/buffer.hpp"

namespace rotor::flow {
namespace {

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw gpu::Error(std::string("cuBLAS failed: ") + cublasGetStatusString(status));
}

void check(cusolverStatus_t status) {
  if (status != CUSOLVER_STATUS_SUCCESS) throw gpu::Error("cuSOLVER failed with status " + std::to_string(status));
}

// One place's handles. They are made in its first task, when its device and stream are current.
class Handles {
 public:
  Handles(cudaStream_t stream, int multiprocessors) {
    cublasHandle_t blas = nullptr;
    check(cublasCreate(&blas));
    blas_.reset(blas);
    check(cublasSetStream(blas, stream));
    check(cublasSetSmCountTarget(blas, multiprocessors));
    cusolverDnHandle_t solver = nullptr;
    check(cusolverDnCreate(&solver));
    solver_.reset(solver);
    check(cusolverDnSetStream(solver, stream));
  }

  cublasHandle_t blas() const { return blas_.get(); }

  // A pivot that is not positive leaves a wrong factor, which the residual shows.
  void potrf(int size, double* a) {
    int needed = 0;
    check(cusolverDnDpotrf_bufferSize(solver_.get(), CUBLAS_FILL_MODE_LOWER, size, a, size, &needed));
    if (workspace_.size() < static_cast<std::size_t>(needed)) workspace_ = gpu::Buffer<double>(needed);
    check(cusolverDnDpotrf(solver_.get(), CUBLAS_FILL_MODE_LOWER, size, a, size, workspace_.data(), needed,
                           bad_pivot_.data()));
  }

 private:
  std::unique_ptr<cublasContext, decltype(&cublasDestroy)> blas_{nullptr, cublasDestroy};
  std::unique_ptr<cusolverDnContext, decltype(&cusolverDnDestroy)> solver_{nullptr, cusolverDnDestroy};
  gpu::Buffer<double> workspace_;
  gpu::Buffer<int> bad_pivot_{1};
};

class CudaAlgebra final : public Algebra {
 public:
  explicit CudaAlgebra(const Machine& machine) : places_(machine.places), handles_(places_.size()) {}

  void potrf(const TaskContext& context, int size, double* a) override { at(context).potrf(size, a); }

  void trsm(const TaskContext& context, int size, const double* l, double* b) override {
    check(cublasDtrsm(at(context).blas(), CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_T, CUBLAS_DIAG_NON_UNIT,
                      size, size, &one, l, size, b, size));
  }

  void syrk(const TaskContext& context, int size, const double* a, double* c) override {
    check(cublasDsyrk(at(context).blas(), CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, size, size, &minus_one, a, size, &one, c,
                      size));
  }

  void gemm(const TaskContext& context, int size, const double* a, const double* b, double* c) override {
    check(cublasDgemm(at(context).blas(), CUBLAS_OP_N, CUBLAS_OP_T, size, size, size, &minus_one, a, size, b, size,
                      &one, c, size));
  }

 private:
  static constexpr double one = 1, minus_one = -1;

  Handles& at(const TaskContext& context) {
    std::optional<Handles>& handles = handles_[context.place];
    if (!handles) handles.emplace(context.stream, places_[context.place].multiprocessors);
    return *handles;
  }

  std::vector<Place> places_;
  std::vector<std::optional<Handles>> handles_;
};

}  // namespace
}  // namespace rotor::flow

rotor::flow::Algebra* rotor_new_algebra(const rotor::flow::Machine* machine) {
  return new rotor::flow::CudaAlgebra(*machine);
}
#endif
