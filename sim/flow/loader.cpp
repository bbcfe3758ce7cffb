#include "sim/flow/loader.hpp"

#include <dlfcn.h>

#include "rotor_flow_build.hpp"
#include "support/error.hpp"
#include "support/shared_library.hpp"

namespace rotor::flow {
namespace {

const SharedLibrary& runtime_module() {
  // The module takes the driver's functions from here, so building it needs no driver and no stub of one.
  static const SharedLibrary driver("libcuda.so.1", RTLD_GLOBAL);
  static const SharedLibrary stf("librotor_stf.so");
  return stf;
}

const SharedLibrary& openmp_module() {
  static const SharedLibrary openmp("librotor_openmp.so");
  if (!openmp.failure.empty()) refuse("OpenMP and OpenBLAS did not load: {}", openmp.failure);
  return openmp;
}

// Asked not to load a library, the loader still looks for it, and complains only if it finds none.
bool is_installed(const char* file) {
  dlerror();
  return dlopen(file, RTLD_LAZY | RTLD_NOLOAD) != nullptr || dlerror() == nullptr;
}

std::string missing_algebra_library() {
  for (const char* file : {ROTOR_CUBLAS_FILE, ROTOR_CUSOLVER_FILE}) {
    if (!is_installed(file)) {
      return fmt::format(
          "{} is missing; install cuBLAS and cuSOLVER for CUDA {} and name their folder in LD_LIBRARY_PATH", file,
          ROTOR_CUDA_MAJOR);
    }
  }
  return "";
}

}  // namespace

std::string runtime_unavailable_reason() {
  if (!gpu::device().available()) return gpu::device().unavailable_reason;
  if (!ROTOR_HAS_STF) return "this build has no CUDASTF; ./run adds it on a computer with a GPU";
  const std::string& failure = runtime_module().failure;
  return failure.empty() ? "" : "CUDASTF did not load: " + failure;
}

std::string algebra_unavailable_reason() {
  if (std::string reason = runtime_unavailable_reason(); !reason.empty()) return reason;
  if (!ROTOR_HAS_ALGEBRA) return "this build has no cuBLAS and cuSOLVER; ./run cublas fetches them";
  static const std::string missing = missing_algebra_library();
  return missing;
}

std::unique_ptr<Runtime> make_runtime(GpuPartition partition) {
  if (const std::string reason = runtime_unavailable_reason(); !reason.empty())
    refuse("tasks cannot run here: {}", reason);
  return std::unique_ptr<Runtime>(runtime_module().find<decltype(rotor_new_runtime)>("rotor_new_runtime")(partition));
}

std::unique_ptr<Algebra> make_algebra(const Machine& machine) {
  if (const std::string reason = algebra_unavailable_reason(); !reason.empty())
    refuse("Cholesky cannot run here: {}", reason);
  static const SharedLibrary algebra("librotor_algebra.so");
  if (!algebra.failure.empty()) refuse("Cholesky cannot run here: {}", algebra.failure);
  return std::unique_ptr<Algebra>(algebra.find<decltype(rotor_new_algebra)>("rotor_new_algebra")(&machine));
}

std::string threads_unavailable_reason() {
  static const bool installed = is_installed("librotor_openmp.so");
  return installed ? "" : "librotor_openmp.so is missing from beside the program";
}

std::unique_ptr<Runtime> make_thread_runtime(const Threads& threads) {
  return std::unique_ptr<Runtime>(
      openmp_module().find<decltype(rotor_new_thread_runtime)>("rotor_new_thread_runtime")(&threads));
}

std::unique_ptr<Algebra> make_blas_algebra() {
  return std::unique_ptr<Algebra>(openmp_module().find<decltype(rotor_new_blas_algebra)>("rotor_new_blas_algebra")());
}

}  // namespace rotor::flow
