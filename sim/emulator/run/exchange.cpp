// Shuffles, votes, matches and reductions within a warp.
#include "sim/emulator/run/block_runner.hpp"

namespace rotor::emulator {
namespace {

// The lane that a shuffle reads, if it is in range. `control` packs the segment's mask and its bound.
std::optional<int> shuffle_source(Exchange mode, int lane, std::uint32_t operand, std::uint32_t control) {
  const int amount = int(operand & 31), segment = int(control >> 8 & 31);
  const int bound = (lane & segment) | (int(control & 31) & ~segment);
  const int source = mode == Exchange::shuffle_up     ? lane - amount
                     : mode == Exchange::shuffle_down ? lane + amount
                     : mode == Exchange::shuffle_xor  ? lane ^ amount
                                                      : (lane & segment) | (amount & ~segment);
  return (mode == Exchange::shuffle_up ? source >= bound : source <= bound) ? std::optional(source) : std::nullopt;
}

std::uint32_t reduce(LaneFunction combine, const Register& values, LaneMask members) {
  std::array<Register, 2> pair{};
  const RegisterFile file{{pair.data(), nullptr}, nullptr};
  const Slot sources[] = {{0}, {1}};
  pair[0].set(0, values.narrow[std::countr_zero(members)]);
  for_each_lane(members & (members - 1), [&](int lane) {
    pair[1].set(0, values.narrow[lane]);
    combine(pair[0], file, sources);
  });
  return pair[0].narrow[0];
}

// A lane's result, and the predicate that may go with it.
std::pair<std::uint32_t, bool> outcome(const Instruction& instruction, const RegisterFile& registers, LaneMask active,
                                       int lane) {
  const Register& values = registers[instruction.sources[0]];
  const LaneMask members = (registers[instruction.address].narrow[lane] & active) | LaneMask{1} << lane;
  const auto members_with = [&](const auto& test) {
    LaneMask found = 0;
    for_each_lane(members, [&](int other) { found |= LaneMask{test(other)} << other; });
    return found;
  };
  const auto is_true = [&](int other) { return values.narrow[other] != 0; };
  const auto is_equal = [&](int other) {
    return instruction.sources[0].wide ? values.wide[other] == values.wide[lane]
                                       : values.narrow[other] == values.narrow[lane];
  };

  switch (instruction.exchange) {
    case Exchange::all:
      return {members_with(is_true) == members, false};
    case Exchange::any:
      return {members_with(is_true) != 0, false};
    case Exchange::uniform:
      return {members_with(is_equal) == members, false};
    case Exchange::ballot:
      return {members_with(is_true), false};
    case Exchange::match_any:
      return {members_with(is_equal), false};
    case Exchange::match_all:
      return members_with(is_equal) == members ? std::pair(members, true) : std::pair(0U, false);
    case Exchange::reduce:
      return {reduce(instruction.function, values, members), false};
    default:
      const auto source = shuffle_source(instruction.exchange, lane, registers[instruction.sources[1]].narrow[lane],
                                         registers[instruction.sources[2]].narrow[lane]);
      // What a lane that takes no part gives is undefined.
      return {has_lane(active, source.value_or(lane)) ? values.narrow[source.value_or(lane)] : 0, source.has_value()};
  }
}

}  // namespace

LaneMask named_lanes(const Instruction& instruction, const RegisterFile& registers, LaneMask active) {
  LaneMask named = 0;
  for_each_lane(active, [&](int lane) { named |= registers[instruction.address].narrow[lane]; });
  return named;
}

// The results are registers of their own, never a source.
void exchange(const Instruction& instruction, const RegisterFile& registers, LaneMask active) {
  if (instruction.exchange == Exchange::sync) return;
  for_each_lane(active, [&](int lane) {
    const auto [value, predicate] = outcome(instruction, registers, active, lane);
    registers.result(instruction.results[0]).set(lane, value);
    registers.result(instruction.results[1]).set(lane, predicate);
  });
}

}  // namespace rotor::emulator
