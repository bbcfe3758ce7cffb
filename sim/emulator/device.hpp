#pragma once

#include <cstring>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "sim/emulator/dim3.hpp"
#include "sim/emulator/fault.hpp"
#include "sim/emulator/kernel.hpp"
#include "sim/emulator/limits.hpp"
#include "sim/emulator/memory.hpp"
#include "sim/emulator/observer.hpp"
#include "support/thread_team.hpp"

namespace rotor::emulator {

class BlockRunner;

// The value of one parameter. A pointer is an Address that Memory gave.
struct Argument {
  template <class T>
    requires(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>)
  Argument(const T& value) : bytes(sizeof value) {
    std::memcpy(bytes.data(), &value, sizeof value);
  }

  std::vector<std::byte> bytes;
};

struct LaunchOptions {
  Observer* observer = nullptr;
  std::optional<Index3> only_block;
  std::int64_t step_limit = default_step_limit;
  std::stop_token stop;
  // What shared and local memory hold before they are written: NaN or -1, unless this is changed.
  std::byte unwritten{0xFF};
  // Outside global and shared memory, a store is dropped and a load gives unwritten bytes, in place of a Fault.
  bool ignores_bounds = false;
};

// Runs a module's kernels on the processor, one launch at a time.
class Device {
 public:
  Device(const Module& module, int threads);
  ~Device();

  Memory& memory() { return memory_; }

  // Returns when the kernel is done, or false if it was stopped. A launch that a card would refuse is an InputError.
  // Throws the Fault of the first block that has one; memory then holds whatever had been written.
  bool launch(const Kernel& kernel, const LaunchShape& shape, const std::vector<Argument>& arguments,
              const LaunchOptions& options = {});

 private:
  Memory memory_;
  ThreadTeam team_;
  std::vector<std::unique_ptr<BlockRunner>> runners_;
};

}  // namespace rotor::emulator
