#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

// What may be asked about the GPU in any build. The other headers in this folder need the CUDA Toolkit.
namespace rotor::gpu {

// A failed CUDA call.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Device {
  std::string unavailable_reason;  // empty if the GPU can be used
  std::string name;
  int capability = 0;    // 90 for 9.0
  int cuda_version = 0;  // the newest that the driver supports, 13000 for 13.0
  int multiprocessors = 0;
  int threads_per_multiprocessor = 0;
  int single_to_double_ratio = 0;
  std::size_t memory = 0;
  std::size_t l2_cache = 0;
  std::size_t shared_memory_per_block = 0;  // after opting in

  bool available() const { return unavailable_reason.empty(); }
};

// Probed once.
const Device& device();
// Throws InputError, naming `what` and the reason, if there is no usable GPU.
void require_device(const std::string& what);
std::size_t free_memory();

}  // namespace rotor::gpu
