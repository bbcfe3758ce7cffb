#pragma once

#include "sim/flow/runtime.hpp"

namespace rotor::flow {

// Room for the same array in every memory. The runtime decides which of them are up to date.
template <class T>
class Mirrored {
 public:
  Mirrored(Runtime& runtime, std::size_t count) {
    for (int memory = 0; memory < std::ssize(runtime.machine().memories); ++memory) {
      buffers_.push_back(runtime.allocate(memory, count * sizeof(T)));
    }
  }

  T* in(int memory) const { return reinterpret_cast<T*>(buffers_[memory].get()); }

  // Makes a datum of some elements, whose home is the host.
  Data share(Runtime& runtime, std::string name, std::size_t first, std::size_t count) const {
    std::vector<Extents> by_memory;
    by_memory.reserve(buffers_.size());
    for (const auto& room : buffers_) by_memory.push_back({{room.get() + first * sizeof(T), count * sizeof(T)}});
    return runtime.share(std::move(name), host_memory, std::move(by_memory));
  }

 private:
  std::vector<std::shared_ptr<std::byte>> buffers_;
};

}  // namespace rotor::flow
