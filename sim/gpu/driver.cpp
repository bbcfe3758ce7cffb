#include "sim/gpu/driver.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

namespace rotor::gpu {

int driver_cuda_version() {
  void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);  // never closed, since the runtime opens it next
  if (driver == nullptr) return 0;
  const auto get_version = reinterpret_cast<int (*)(int*)>(dlsym(driver, "cuDriverGetVersion"));
  int version = 0;
  return get_version != nullptr && get_version(&version) == 0 ? version : 0;
}

std::string format_cuda_version(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

}  // namespace rotor::gpu
