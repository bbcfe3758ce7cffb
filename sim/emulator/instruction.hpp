#pragma once

#include <array>
#include <cfenv>
#include <cstdint>

#include "sim/emulator/address.hpp"
#include "sim/emulator/lanes.hpp"

namespace rotor::emulator {

// Where an operand lies.
struct Slot {
  enum Bank : std::uint8_t { constant, variable };

  std::uint32_t index = 0;
  Bank bank = constant;  // the first constant is zero
  bool wide = false;
};

// A warp's view of the two banks.
struct RegisterFile {
  std::array<const Register*, 2> banks;
  Register* variables;

  const Register& operator[](Slot slot) const { return banks[slot.bank][slot.index]; }
  Register& result(Slot slot) const { return variables[slot.index]; }
};

// Computes every lane, active or not, so it must not trap on any value.
using LaneFunction = void (*)(Register& result, const RegisterFile& file, const Slot* sources);

enum class Special : std::uint8_t {
  thread_x,
  thread_y,
  thread_z,
  block_dim_x,
  block_dim_y,
  block_dim_z,
  block_x,
  block_y,
  block_z,
  grid_dim_x,
  grid_dim_y,
  grid_dim_z,
  warp,
  dynamic_shared_bytes,
  clock
};

enum class Exchange : std::uint8_t {
  sync,
  shuffle_up,
  shuffle_down,
  shuffle_xor,
  shuffle_index,
  all,
  any,
  uniform,
  ballot,
  match_any,
  match_all,
  reduce
};

enum class BarrierResult : std::uint8_t { none, count, all, any };

// One PTX instruction becomes one or a few of these.
struct Instruction {
  enum class Kind : std::uint8_t {
    compute,
    compute_rounded,  // in another mode than to the nearest
    special,
    active_mask,
    parameter,  // from a fixed place among the kernel's arguments
    load,
    store,
    atomic,    // `function` makes the new value from the old, which is sources[0]
    exchange,  // between the lanes that `address` names
    barrier,
    branch,
    exit,
    trap,
    failed_assert
  };

  Kind kind = Kind::compute;
  bool guarded = false;
  bool guard_negated = false;
  bool observed = false;  // it stands for a PTX instruction, and is not a mere part of one
  bool polls = false;     // a load that may wait for another thread, or the branch that closes a loop with one
  Space space = Space::generic;
  std::uint8_t element_bytes = 0;
  std::uint8_t elements = 0;
  Special special{};
  Exchange exchange{};
  BarrierResult barrier_result{};
  std::uint8_t result_count = 0;
  int rounding = FE_TONEAREST;
  LaneFunction function = nullptr;
  std::array<Slot, 4> sources;
  std::array<Slot, 4> results;
  Slot guard;
  Slot address;
  std::uint64_t offset = 0;
  int target = 0;
  int line = 0;

  int access_bytes() const { return element_bytes * elements; }
  bool ends_path() const { return !guarded && (kind == Kind::branch || kind >= Kind::exit); }
};

}  // namespace rotor::emulator
