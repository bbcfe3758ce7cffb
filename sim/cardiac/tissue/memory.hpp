#pragma once

#include <cstddef>
#include <memory>

#include "sim/cardiac/kernels/setup.hpp"

// All GPU work on tissues goes to the calling thread's own stream, so it is ordered within a thread.
namespace rotor::cardiac {

// Zeroed, aligned bytes on the host or the GPU.
class Memory {
 public:
  Memory() = default;
  Memory(Place place, std::size_t bytes);

  template <class T>
  T* as() const {
    return static_cast<T*>(bytes_.get());
  }
  std::size_t size() const { return bytes_ ? size_ : 0; }
  Memory copy_to(Place place) const;

 private:
  std::unique_ptr<void, void (*)(void*)> bytes_{nullptr, nullptr};
  std::size_t size_ = 0;
  Place place_ = Place::host;
};

// Between the host and memory at `place`, either way; done on return.
void transfer(Place place, void* to, const void* from, std::size_t bytes);
// Waits for this thread's work there.
void finish_work(Place place);
std::size_t free_memory(Place place);

}  // namespace rotor::cardiac
