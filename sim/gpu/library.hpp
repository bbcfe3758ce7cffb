#pragma once

#include <memory>

#include "sim/gpu/check.hpp"
#include "sim/gpu/nvrtc.hpp"

namespace rotor::gpu {

// Machine code on the card.
class Library {
 public:
  explicit Library(const MachineCode& code) {
    cudaLibrary_t library = nullptr;
    ROTOR_CUDA(cudaLibraryLoadData(&library, code.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
    handle_.reset(library);
  }

  cudaKernel_t kernel(const char* name) const {
    cudaKernel_t found = nullptr;
    ROTOR_CUDA(cudaLibraryGetKernel(&found, handle_.get(), name));
    return found;
  }

 private:
  struct Unload {
    void operator()(cudaLibrary_t library) const {
      cudaDeviceSynchronize();  // its kernels may still be queued
      cudaLibraryUnload(library);
    }
  };
  std::unique_ptr<CUlib_st, Unload> handle_;
};

}  // namespace rotor::gpu
