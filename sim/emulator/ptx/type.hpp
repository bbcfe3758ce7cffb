#pragma once

#include <optional>
#include <string_view>

namespace rotor::emulator::ptx {

struct Type {
  char kind = 'b';  // b, u, s or f as in PTX, or p for a predicate
  int bits = 32;

  int bytes() const { return (bits + 7) / 8; }
  bool wide() const { return bits == 64; }
  bool is_float() const { return kind == 'f'; }
  bool is_signed() const { return kind == 's'; }
  bool operator==(const Type&) const = default;
};

inline constexpr Type pred{'p', 1}, u32{'u', 32}, s32{'s', 32}, u64{'u', 64}, f32{'f', 32}, f64{'f', 64};

// Of a name without its dot. Half precision and the like are no types here.
inline std::optional<Type> type_named(std::string_view name) {
  if (name == "pred") return pred;
  if (name.size() < 2 || std::string_view("busf").find(name[0]) == std::string_view::npos) return {};
  const std::string_view size = name.substr(1);
  const int bits = size == "8" ? 8 : size == "16" ? 16 : size == "32" ? 32 : size == "64" ? 64 : 0;
  if (bits < (name[0] == 'f' ? 32 : 8)) return {};
  return Type{name[0], bits};
}

}  // namespace rotor::emulator::ptx
