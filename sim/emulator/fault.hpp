#pragma once

#include <stdexcept>
#include <string>

#include "sim/emulator/dim3.hpp"

namespace rotor::emulator {

// Something that a running kernel did wrong. The message names the line, the block and the thread.
struct Fault : std::runtime_error {
  enum class Kind { out_of_bounds, misaligned, read_only, deadlock, trap, step_limit };

  Fault(const std::string& message, Kind fault_kind, int source_line, Index3 block_index, Index3 thread_index)
      : std::runtime_error(message), kind(fault_kind), line(source_line), block(block_index), thread(thread_index) {}

  Kind kind;
  int line;
  Index3 block;
  Index3 thread;
};

}  // namespace rotor::emulator
