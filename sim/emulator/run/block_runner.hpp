#pragma once

#include <atomic>
#include <limits>
#include <mutex>
#include <string_view>
#include <vector>

#include "sim/emulator/device.hpp"
#include "sim/emulator/run/operations.hpp"
#include "sim/emulator/run/warp.hpp"

namespace rotor::emulator {

// What the threads that run one launch share.
struct Launch {
  const Kernel& kernel;
  const LaunchShape& shape;
  const LaunchOptions& options;
  const Memory& memory;
  std::vector<std::byte> arguments;
  std::mutex mutex;
  std::atomic<std::int64_t> first_failed_block = std::numeric_limits<std::int64_t>::max();

  // Earlier blocks go on, so that the fault that is reported does not depend on the threads' timing.
  bool abandons(std::int64_t block) const { return block > first_failed_block || options.stop.stop_requested(); }
};

// Runs blocks one after another on one thread. Each group of its functions has a file of its own.
class BlockRunner {
 public:
  void prepare(Launch& launch);
  void run(std::int64_t block);

 private:
  // The addresses from `start` that an access of some size may have, and the bytes behind them.
  struct Window {
    Address start = 0;
    std::uint64_t room = 0;
    std::byte* bytes = nullptr;
    std::size_t lane_stride = 0;
  };

  // block_runner.cpp
  void run_warp(Warp& warp);
  bool resume_exchanges(Warp& warp) const;
  void open_barrier();
  [[noreturn]] void fault(Fault::Kind kind, const Warp& warp, int lane, int line, std::string_view what) const;

  // interpreter.cpp
  template <bool Observed>
  void run_path(Warp& warp, Path path);
  void read_special(const Instruction& instruction, const Warp& warp, Register& result) const;
  bool may_repeat(const Instruction& branch, const Warp& warp, LaneMask lanes);
  void notify(const Instruction& instruction, const Warp& warp, LaneMask path, LaneMask active) const;

  // memory_access.cpp
  void load(const Instruction& instruction, const Warp& warp, LaneMask lanes) const;
  void store(const Instruction& instruction, const Warp& warp, LaneMask lanes) const;
  void atomic(const Instruction& instruction, const Warp& warp, LaneMask lanes);
  void poison(const Instruction& instruction, const Warp& warp, LaneMask lanes) const;
  template <class Action>
  void for_each_place(const Instruction& instruction, const Warp& warp, LaneMask lanes, const Action& action) const;
  Window window_at(const Instruction& instruction, const Warp& warp, int lane, Address address) const;
  void notify_access(const Instruction& instruction, const Warp& warp, WarpEvent event) const;

  Launch* launch_ = nullptr;
  const RegisterFunctions functions_ = register_functions();
  std::int64_t block_number_ = 0;
  Index3 block_;
  std::int64_t steps_ = 0;
  bool abandoned_ = false;
  Dim3 numbered_for_{0, 0, 0};
  std::vector<Warp> warps_;
  std::vector<Register> registers_;
  mutable std::vector<std::byte> shared_;
  std::vector<std::byte> local_;
  mutable std::array<std::byte, 16> outside_{};  // stands in for what lies out of bounds
  Register scratch_{};
};

// The lanes that the masks of a shuffle, vote or __syncwarp name.
LaneMask named_lanes(const Instruction& instruction, const RegisterFile& registers, LaneMask active);
void exchange(const Instruction& instruction, const RegisterFile& registers, LaneMask active);

}  // namespace rotor::emulator
