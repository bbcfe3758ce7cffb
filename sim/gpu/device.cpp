#include "sim/gpu/device.hpp"

#include "rotor_build.hpp"
#include "sim/gpu/driver.hpp"
#include "support/error.hpp"

#if ROTOR_HAS_CUDA
#include "sim/gpu/check.hpp"
#include "sim/gpu/probe.hpp"
#endif

namespace rotor::gpu {
namespace {

#if ROTOR_HAS_CUDA
// A driver runs the machine code of every toolkit with its own major version, or an earlier one.
constexpr int toolkit_major = CUDART_VERSION / 1000;

std::string too_old_for_toolkit(int driver) {
  const std::string cause =
      fmt::format("the NVIDIA driver is too old (for CUDA {}, not {})", format_cuda_version(driver), toolkit_major);
  if (driver < 12'000) return fmt::format("{}; update it to {} or later", cause, toolkit_major == 12 ? 525 : 580);
  return cause + "; update it to 580 or later, or let ./run build Rotor for it";
}

std::string why_no_card(cudaError_t status) {
  switch (status) {
    case cudaErrorNoDevice:
      return "the NVIDIA driver sees no GPU; check CUDA_VISIBLE_DEVICES, or on a cluster ask for one in the job";
    case cudaErrorSystemDriverMismatch:
      return "the NVIDIA driver's library and kernel module differ, as after an update; restart the computer";
    case cudaErrorStubLibrary:
      return "libcuda.so.1 is a toolkit's stub, not the NVIDIA driver; take its folder out of LD_LIBRARY_PATH";
    default:
      return fmt::format("the NVIDIA driver did not start: {}", cudaGetErrorString(status));
  }
}

std::string why_no_kernel(const Device& card, cudaError_t status) {
  if (card.capability < 75) return fmt::format("the {} is older than Turing, the first that Rotor runs on", card.name);
  // A driver compiles PTX only from a toolkit that is no newer than itself.
  if (status == cudaErrorUnsupportedPtxVersion || status == cudaErrorNoKernelImageForDevice) {
    return fmt::format("this build has no code for the {} that its driver can use; build Rotor here with ./run",
                       card.name);
  }
  return fmt::format("this build cannot run on the {}: {}", card.name, cudaGetErrorString(status));
}

Device probe() {
  Device found{.cuda_version = driver_cuda_version()};
  const auto unusable = [&](std::string reason) {
    found.unavailable_reason = std::move(reason);
    return found;
  };
  if (found.cuda_version == 0) return unusable("no NVIDIA driver is installed");
  if (found.cuda_version / 1000 < toolkit_major) return unusable(too_old_for_toolkit(found.cuda_version));
  cudaDeviceProp properties{};
  if (const cudaError_t status = cudaGetDeviceProperties(&properties, 0); status != cudaSuccess)
    return unusable(why_no_card(status));
  found.name = properties.name;
  found.capability = properties.major * 10 + properties.minor;
  found.multiprocessors = properties.multiProcessorCount;
  found.threads_per_multiprocessor = properties.maxThreadsPerMultiProcessor;
  found.memory = properties.totalGlobalMem;
  found.l2_cache = properties.l2CacheSize;
  found.shared_memory_per_block = properties.sharedMemPerBlockOptin;
  cudaDeviceGetAttribute(&found.single_to_double_ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, 0);
  const cudaError_t launch = try_a_kernel();
  return launch == cudaSuccess ? found : unusable(why_no_kernel(found, launch));
}
#else
Device probe() {
  return {.unavailable_reason = "this build has no CUDA support", .cuda_version = driver_cuda_version()};
}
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
