#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "sim/gpu/check.hpp"

namespace rotor::gpu {

// Uninitialised device memory that copies only when asked.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t count) : count_(count) {
    void* memory = nullptr;
    ROTOR_CUDA(cudaMalloc(&memory, count * sizeof(T)));
    memory_.reset(static_cast<T*>(memory));
  }

  T* data() const { return memory_.get(); }
  std::size_t size() const { return memory_ ? count_ : 0; }
  std::size_t bytes() const { return size() * sizeof(T); }

  void zero(cudaStream_t stream) { ROTOR_CUDA(cudaMemsetAsync(data(), 0, bytes(), stream)); }

  // Both copies are done when they return.
  void upload(std::span<const T> values, cudaStream_t stream, std::size_t first = 0) {
    ROTOR_CUDA(cudaMemcpyAsync(data() + first, values.data(), values.size_bytes(), cudaMemcpyHostToDevice, stream));
    ROTOR_CUDA(cudaStreamSynchronize(stream));
  }
  void download(std::span<T> values, cudaStream_t stream, std::size_t first = 0) const {
    ROTOR_CUDA(cudaMemcpyAsync(values.data(), data() + first, values.size_bytes(), cudaMemcpyDeviceToHost, stream));
    ROTOR_CUDA(cudaStreamSynchronize(stream));
  }

 private:
  struct Free {
    void operator()(T* memory) const { cudaFree(memory); }
  };
  std::unique_ptr<T, Free> memory_;
  std::size_t count_ = 0;
};

}  // namespace rotor::gpu
