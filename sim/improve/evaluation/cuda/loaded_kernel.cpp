#include "sim/improve/evaluation/cuda/loaded_kernel.hpp"

#include "sim/cardiac/kernels/cuda/resources.hpp"

namespace rotor::improve {

void LoadedKernel::Unload::operator()(cudaLibrary_t library) const {
  cudaDeviceSynchronize();  // its launches may still be queued
  cudaLibraryUnload(library);
}

LoadedKernel::LoadedKernel(const Binary& binary) : launch_(binary.launch) {
  cudaLibrary_t library = nullptr;
  ROTOR_CUDA(cudaLibraryLoadData(&library, binary.code.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  library_.reset(library);
  ROTOR_CUDA(cudaLibraryGetKernel(&kernel_, library, "advance"));
  ROTOR_CUDA(cudaFuncSetAttribute(kernel_, cudaFuncAttributeMaxDynamicSharedMemorySize, launch_.shared_bytes));
  if (binary.checked) ROTOR_CUDA(cudaLibraryGetGlobal(&out_of_bounds_, nullptr, library, "out_of_bounds"));
}

bool LoadedKernel::went_out_of_bounds() const {
  int out_of_bounds = 0;
  if (out_of_bounds_ != nullptr) cardiac::gpu_backend().copy(&out_of_bounds, out_of_bounds_, sizeof out_of_bounds);
  return out_of_bounds != 0;
}

void LoadedKernel::queue(int n, std::array<void*, 3> arguments) const {
  const dim3 blocks(cardiac::divide_up(n, launch_.kept_width()), cardiac::divide_up(n, launch_.kept_height()));
  ROTOR_CUDA(cudaLaunchKernel(kernel_, blocks, dim3(launch_.block_width, launch_.block_height), arguments.data(),
                              launch_.shared_bytes, cudaStreamPerThread));
}

cardiac::KernelLayout::Resources LoadedKernel::resources() const {
  return cardiac::resources_of(kernel_, launch_.threads(), launch_.shared_bytes);
}

}  // namespace rotor::improve
