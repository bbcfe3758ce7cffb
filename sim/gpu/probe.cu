#include "sim/gpu/probe.hpp"

namespace rotor::gpu {
namespace {
__global__ void do_nothing() {}
}  // namespace

cudaError_t try_a_kernel() {
  do_nothing<<<1, 1>>>();
  const cudaError_t launch = cudaGetLastError();
  return launch != cudaSuccess ? launch : cudaDeviceSynchronize();
}

}  // namespace rotor::gpu
