#pragma once

#include <string>
#include <vector>

#include "sim/emulator/instruction.hpp"

namespace rotor::emulator {

// A variable's place in its space.
struct Placement {
  std::string name;
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

// A __global__ function, ready to run on a Device of the module that it came from.
struct Kernel {
  std::string name;
  // The source file that defines it, which all lines refer to. Without -lineinfo it is "PTX", and they are the PTX's.
  std::string file;
  std::vector<Placement> parameters;
  std::vector<Placement> shared_variables;  // an extern one has no bytes of its own
  std::size_t parameter_bytes = 0;
  std::size_t static_shared_bytes = 0;
  std::size_t local_bytes = 0;
  int max_threads = 0;
  bool warps_interleave = false;  // it has a barrier, or a loop that may wait for another warp

  std::vector<Instruction> code;
  std::vector<Register> constants;
  std::size_t registers = 0;
};

}  // namespace rotor::emulator
