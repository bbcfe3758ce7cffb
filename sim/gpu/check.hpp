#pragma once

#include <cuda_runtime_api.h>

#include <string>
#include <string_view>

#include "sim/gpu/device.hpp"

namespace rotor::gpu {

inline void check(cudaError_t status, std::string_view call, std::string_view file, int line) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next launch check would report this failure again
  throw Error(std::string(cudaGetErrorString(status)) + " in " + std::string(call.substr(0, call.find('('))) + " (" +
              std::string(file.substr(file.rfind('/') + 1)) + ":" + std::to_string(line) + ")");
}

}  // namespace rotor::gpu

// Throws gpu::Error naming the call, file and line. After a launch: ROTOR_CUDA(cudaGetLastError()).
#define ROTOR_CUDA(call) ::rotor::gpu::check((call), #call, __FILE__, __LINE__)
