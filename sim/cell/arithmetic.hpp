#pragma once

#include <cmath>

#include "sim/cell/graph.hpp"

namespace rotor::cell {

// What each operation means. Infinities are kept: published models divide by 0 and expect 1 / (1 + inf) to be 0.
[[gnu::always_inline]] inline double apply(Op op, double a, double b, double c) {
  // clang-format off
  switch (op) {
    case Op::negate: return -a;
    case Op::sqrt: return std::sqrt(a);
    case Op::exp: return std::exp(a);
    case Op::exp2: return std::exp2(a);
    case Op::exprel: return a == 0 ? 1 : std::expm1(a) / a;
    case Op::log: return std::log(a);
    case Op::sin: return std::sin(a);
    case Op::cos: return std::cos(a);
    case Op::tan: return std::tan(a);
    case Op::asin: return std::asin(a);
    case Op::acos: return std::acos(a);
    case Op::atan: return std::atan(a);
    case Op::floor: return std::floor(a);
    case Op::abs: return std::abs(a);
    case Op::logical_not: return a == 0;
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::power: return std::pow(a, b);
    case Op::less: return a < b;
    case Op::less_equal: return a <= b;
    case Op::equal: return a == b;
    case Op::logical_and: return a != 0 && b != 0;
    case Op::logical_or: return a != 0 || b != 0;
    case Op::multiply_add: return a * b + c;
    case Op::select: return a != 0 ? b : c;
    default: return 0;
  }
  // clang-format on
}

}  // namespace rotor::cell
