#include "sim/cardiac/tissue/memory.hpp"

#include <cstring>
#include <new>

#include "rotor_build.hpp"
#include "sim/gpu/device.hpp"
#include "support/host.hpp"

#if ROTOR_HAS_CUDA
#include "sim/gpu/check.hpp"
#endif

namespace rotor::cardiac {

Memory::Memory(Place place, std::size_t bytes) : size_(bytes), place_(place) {
  if (place == Place::host) {
    static constexpr std::align_val_t alignment{128};
    bytes_ = {operator new(bytes, alignment), [](void* memory) { operator delete(memory, alignment); }};
    std::memset(bytes_.get(), 0, bytes);
    return;
  }
  gpu::require_device("a tissue on the GPU");
#if ROTOR_HAS_CUDA
  void* device_memory = nullptr;
  ROTOR_CUDA(cudaMalloc(&device_memory, bytes));
  bytes_ = {device_memory, [](void* memory) { cudaFree(memory); }};
  ROTOR_CUDA(cudaMemsetAsync(device_memory, 0, bytes, cudaStreamPerThread));
#endif
}

Memory Memory::copy_to(Place place) const {
  if (!bytes_) return {};
  Memory copy(place, size_);
  transfer(place == Place::gpu ? place : place_, copy.bytes_.get(), bytes_.get(), size_);
  return copy;
}

void transfer(Place place, void* to, const void* from, std::size_t bytes) {
  if (place == Place::host) {
    std::memcpy(to, from, bytes);
    return;
  }
#if ROTOR_HAS_CUDA
  ROTOR_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread));
#endif
  finish_work(place);
}

void finish_work([[maybe_unused]] Place place) {
#if ROTOR_HAS_CUDA
  if (place == Place::gpu) ROTOR_CUDA(cudaStreamSynchronize(cudaStreamPerThread));
#endif
}

std::size_t free_memory(Place place) { return place == Place::gpu ? gpu::free_memory() : available_host_memory(); }

}  // namespace rotor::cardiac
