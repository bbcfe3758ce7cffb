#pragma once

#include <utility>

#include "sim/emulator/run/operations.hpp"

namespace rotor::emulator {

template <class T>
constexpr ptx::Type type_of() {
  if (std::is_same_v<T, bool>) return ptx::pred;
  return {std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 's' : 'u', int(8 * sizeof(T))};
}

inline std::string name_of(ptx::Type type) { return type.kind + std::to_string(type.bits); }

// Applies a lambda of one lane's operands to a warp.
template <class Lambda, class Signature = decltype(&Lambda::operator())>
struct EachLane;

template <class Lambda, class Result, class... Sources>
struct EachLane<Lambda, Result (Lambda::*)(Sources...) const> {
  static constexpr ptx::Type result = type_of<Result>();
  static constexpr std::array<ptx::Type, sizeof...(Sources)> sources{type_of<Sources>()...};

  [[gnu::always_inline]] static void apply(Register& to, const RegisterFile& file, const Slot* slots) {
    apply(to, file, slots, std::index_sequence_for<Sources...>());
  }

  template <std::size_t... I>
  [[gnu::always_inline]] static void apply(Register& to, const RegisterFile& file, const Slot* slots,
                                           std::index_sequence<I...> /*indices*/) {
    const Register* const from[] = {&file[slots[I]]...};
    // A result shares a register only with a source of its own width.
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (int lane = 0; lane < warp_size; ++lane) to.set(lane, Lambda{}(from[I]->template get<Sources>(lane)...));
  }
};

// Adds to the map under `name` and each of the kinds, with the first source's size: "bus" gives b32, u32 and s32.
void add_operation(OperationMap& operations, std::string_view name, std::string_view kinds, LaneFunction function,
                   ptx::Type result, const ptx::Type* sources, std::size_t count);

// Runner::run<Lambda> is the LaneFunction, so that it can be compiled for an instruction set.
template <class Runner>
struct OperationTable {
  OperationMap& operations;

  // With no kinds, the type is that of the first source.
  template <class Lambda>
  void add(std::string_view name, Lambda /*lambda*/, std::string_view kinds = "") const {
    using Each = EachLane<Lambda>;
    add_operation(operations, name, kinds, Runner::template run<Lambda>, Each::result, Each::sources.data(),
                  Each::sources.size());
  }
};

}  // namespace rotor::emulator
