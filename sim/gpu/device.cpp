#include "sim/gpu/device.hpp"

#include "rotor_build.hpp"
#include "support/error.hpp"

#if ROTOR_HAS_CUDA
#include "sim/gpu/check.hpp"
#include "sim/gpu/probe.hpp"
#endif

namespace rotor::gpu {
namespace {

#if ROTOR_HAS_CUDA
Device probe() {
  Device found;
  cudaDriverGetVersion(&found.cuda_version);
  if (found.cuda_version == 0) return {"no NVIDIA driver is installed"};
  cudaDeviceProp properties{};
  const cudaError_t status = cudaGetDeviceProperties(&properties, 0);
  if (status == cudaErrorInsufficientDriver) {
    return {fmt::format("the NVIDIA driver is too old for CUDA {}", CUDART_VERSION / 1000)};
  }
  if (status != cudaSuccess) return {cudaGetErrorString(status)};
  found.name = properties.name;
  found.capability = properties.major * 10 + properties.minor;
  found.multiprocessors = properties.multiProcessorCount;
  found.threads_per_multiprocessor = properties.maxThreadsPerMultiProcessor;
  found.memory = properties.totalGlobalMem;
  found.l2_cache = properties.l2CacheSize;
  found.shared_memory_per_block = properties.sharedMemPerBlockOptin;
  cudaDeviceGetAttribute(&found.single_to_double_ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, 0);
  if (const cudaError_t launch = try_a_kernel(); launch != cudaSuccess) {
    found.unavailable_reason =
        fmt::format("this build cannot run on the {}: {}", found.name, cudaGetErrorString(launch));
  }
  return found;
}
#else
Device probe() { return {"this build has no CUDA support"}; }
#endif

}  // namespace

const Device& device() {
  static const Device probed = probe();
  return probed;
}

void require_device(const std::string& what) {
  if (!device().available()) refuse("{} needs an NVIDIA GPU: {}", what, device().unavailable_reason);
}

std::size_t free_memory() {
  std::size_t free = 0;
#if ROTOR_HAS_CUDA
  std::size_t total = 0;
  if (device().available()) ROTOR_CUDA(cudaMemGetInfo(&free, &total));
#endif
  return free;
}

}  // namespace rotor::gpu
