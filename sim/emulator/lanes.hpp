#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace rotor::emulator {

inline constexpr int warp_size = 32;

// A bit for each lane of a warp.
using LaneMask = std::uint32_t;
inline constexpr LaneMask all_lanes = ~LaneMask{0};

constexpr bool has_lane(LaneMask lanes, int lane) { return (lanes >> lane & 1) != 0; }

template <class Action>
[[gnu::always_inline]] inline void for_each_lane(LaneMask lanes, const Action& action) {
  for (; lanes != 0; lanes &= lanes - 1) action(std::countr_zero(lanes));
}

// One register of a whole warp. Values of up to 32 bits lie in `narrow`, a predicate as 0 or 1.
union alignas(64) Register {
  std::uint64_t wide[warp_size];
  std::uint32_t narrow[warp_size];

  template <class T>
  [[gnu::always_inline]] T get(int lane) const {
    if constexpr (sizeof(T) == 8) {
      return std::bit_cast<T>(wide[lane]);
    } else {
      return std::bit_cast<T>(narrow[lane]);
    }
  }

  template <class T>
  [[gnu::always_inline]] void set(int lane, T value) {
    if constexpr (sizeof(T) == 8) {
      wide[lane] = std::bit_cast<std::uint64_t>(value);
    } else if constexpr (std::is_integral_v<T>) {
      narrow[lane] = static_cast<std::uint32_t>(+value);
    } else {
      narrow[lane] = std::bit_cast<std::uint32_t>(value);
    }
  }
};

}  // namespace rotor::emulator
