#pragma once

#include "sim/cell/lowering/computation.hpp"

// A computation as instructions for a machine with one accumulator. That holds a whole block of cells in the
// processor's vector registers, so most values never reach memory, and decoding an instruction is paid for once a
// block.
namespace rotor::cell {

// `a` is the accumulator, which also takes the result. Conditions are true unless 0.
// clang-format off
enum class Form : std::uint8_t {
  load,       // x
  store,      // x = a
  negate, reciprocal, sqrt, abs, floor, square,
  call,       // function(x) or function(x, y), by way of z
  add, multiply, equal,
  a_minus_x, x_minus_a, a_less_x, x_less_a, a_at_most_x, x_at_most_a,
  a_times_x_plus_y, x_times_y_plus_a,
  if_a_x_y, if_x_a_y, if_x_y_a,
};
// clang-format on

constexpr int code_of(Form form, bool x_is_uniform = false, bool y_is_uniform = false) {
  return 4 * static_cast<int>(form) + (x_is_uniform ? 1 : 0) + (y_is_uniform ? 2 : 0);
}

struct Instruction {
  std::uint8_t code;
  Op function;
  int x, y, z;  // each a slot, which is an array of a block's cells, or an index among the uniforms
};

struct Bytecode {
  // Slots come in this order. An output may share its array with the state of the same index.
  static constexpr int pace_slot = 0, time_slot = 1, diffused_slot = 2;
  static constexpr int state_slot(int state) { return 3 + state; }
  int output_slot(int output) const { return state_slot(states) + output; }
  int first_temporary() const { return output_slot(outputs); }

  int states = 0;
  int outputs = 0;
  int temporaries = 0;
  std::vector<Instruction> instructions;
};

Bytecode assemble(const Computation& computation, int states);

}  // namespace rotor::cell
