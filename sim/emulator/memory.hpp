#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/emulator/address.hpp"

namespace rotor::emulator {

class Module;

struct Buffer {
  std::string name;
  std::span<std::byte> bytes;
  Address start = 0;
  Space space = Space::global;
};

// All the global and constant memory that kernels can reach: a module's variables, and the buffers mapped here.
class Memory {
 public:
  explicit Memory(const Module& module);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  // The caller keeps the bytes alive. The address is aligned as cudaMalloc's are.
  Address map(std::string name, std::span<std::byte> bytes);
  template <class T>
  Address map(std::string name, std::vector<T>& values) {
    return map(std::move(name), std::as_writable_bytes(std::span(values)));
  }
  void unmap_all() { buffers_.resize(variables_.size()); }

  // A __device__ or __constant__ variable, by its name in the source.
  std::span<std::byte> variable(std::string_view name) const;
  std::span<const Buffer> buffers() const { return buffers_; }
  // The buffer that an address lies in or near, or null.
  const Buffer* buffer_near(Address address) const {
    const std::size_t index = region_of(address) - first_buffer_region;
    return index < buffers_.size() ? &buffers_[index] : nullptr;
  }

 private:
  std::vector<std::vector<std::byte>> variables_;
  std::vector<Buffer> buffers_;
};

}  // namespace rotor::emulator
