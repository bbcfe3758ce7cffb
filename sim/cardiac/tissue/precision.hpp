#pragma once

#include <string_view>

#include "support/error.hpp"

namespace rotor::cardiac {

enum class Precision { f32, f64 };

inline const char* name_of(Precision precision) { return precision == Precision::f32 ? "f32" : "f64"; }
inline int bytes_of(Precision precision) { return precision == Precision::f32 ? 4 : 8; }

inline Precision parse_precision(std::string_view text) {
  if (text != "f32" && text != "f64") refuse("precision must be f32 or f64, not '{}'", text);
  return text == "f32" ? Precision::f32 : Precision::f64;
}

// Calls action(float{}) or action(double{}).
template <class Action>
decltype(auto) with_real(Precision precision, Action&& action) {
  return precision == Precision::f32 ? action(float{}) : action(double{});
}

}  // namespace rotor::cardiac
