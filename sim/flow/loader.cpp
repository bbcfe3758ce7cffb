#include "sim/flow/loader.hpp"

#include <dlfcn.h>

#include "rotor_flow_build.hpp"
#include "support/error.hpp"

namespace rotor::flow {
namespace {

// Never unloaded: CUDA's libraries do not expect it.
struct Library {
  explicit Library(const char* file, int visibility = RTLD_LOCAL) : handle(dlopen(file, RTLD_NOW | visibility)) {
    if (handle == nullptr) failure = dlerror();
  }

  template <class Function>
  Function* find(const char* name) const {
    void* const address = dlsym(handle, name);
    if (address == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<Function*>(address);
  }

  void* handle;
  std::string failure;
};

const Library& runtime_module() {
  // The module takes the driver's functions from here, so building it needs no driver and no stub of one.
  static const Library driver("libcuda.so.1", RTLD_GLOBAL);
  static const Library stf("librotor_stf.so");
  return stf;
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
  static const Library algebra("librotor_algebra.so");
  if (!algebra.failure.empty()) refuse("Cholesky cannot run here: {}", algebra.failure);
  return std::unique_ptr<Algebra>(algebra.find<decltype(rotor_new_algebra)>("rotor_new_algebra")(&machine));
}

}  // namespace rotor::flow
