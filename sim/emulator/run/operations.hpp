#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sim/emulator/instruction.hpp"
#include "sim/emulator/ptx/type.hpp"

namespace rotor::emulator {

// A function of each lane's operands.
struct Operation {
  LaneFunction function;
  ptx::Type result;
  std::vector<ptx::Type> sources;
};

// By PTX opcode, without what it says of rounding, flushing and saturation: "mul.wide.s32". Null if there is none.
const Operation* find_operation(std::string_view name);

// What the interpreter itself does to whole registers, in this processor's best instructions.
struct RegisterFunctions {
  LaneMask (*true_lanes)(const Register& predicate);
  void (*copy_lanes)(Register& to, const Register& from, LaneMask lanes, bool wide);
  void (*fill)(Register& to, std::uint64_t value, bool wide);
};
RegisterFunctions register_functions();

using OperationMap = std::map<std::string, Operation, std::less<>>;
void add_common_operations(OperationMap& operations);

}  // namespace rotor::emulator
