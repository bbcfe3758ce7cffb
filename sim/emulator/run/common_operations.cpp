// The operations that most kernels spend their time in, compiled for each instruction set.
#include <algorithm>
#include <cmath>

#include "sim/emulator/run/operation_table.hpp"

#include "support/simd_targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/emulator/run/common_operations.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rotor::emulator::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using std::int32_t, std::int64_t, std::uint32_t, std::uint64_t;

struct Vectorised {
  template <class Lambda>
  static void run(Register& to, const RegisterFile& file, const Slot* slots) {
    EachLane<Lambda>::apply(to, file, slots);
  }
};
using Table = OperationTable<Vectorised>;

template <class T>
void add_order(const Table& table) {
  table.add("setp.lt", [](T a, T b) { return a < b; });
  table.add("setp.le", [](T a, T b) { return a <= b; });
  table.add("setp.gt", [](T a, T b) { return a > b; });
  table.add("setp.ge", [](T a, T b) { return a >= b; });
}

template <class T>
void add_integer_order(const Table& table) {
  add_order<T>(table);
  table.add("min", [](T a, T b) { return a < b ? a : b; });
  table.add("max", [](T a, T b) { return a > b ? a : b; });
}

template <class U>
void add_integers(const Table& table) {
  using S = std::make_signed_t<U>;
  constexpr uint32_t bits = 8 * sizeof(U);
  table.add("mov", [](U a) { return a; }, "bus");
  table.add("selp", [](U a, U b, uint32_t choice) { return choice != 0 ? a : b; }, "bus");
  table.add("add", [](U a, U b) { return a + b; }, "us");
  table.add("sub", [](U a, U b) { return a - b; }, "us");
  table.add("neg", [](U a) { return -a; }, "s");
  table.add("abs", [](U a) { return S(a) < 0 ? -a : a; }, "s");
  table.add("mul.lo", [](U a, U b) { return a * b; }, "us");
  table.add("mad.lo", [](U a, U b, U c) { return a * b + c; }, "us");
  table.add("and", [](U a, U b) { return a & b; }, "bu");
  table.add("or", [](U a, U b) { return a | b; }, "bu");
  table.add("xor", [](U a, U b) { return a ^ b; }, "bu");
  table.add("not", [](U a) { return ~a; }, "bu");
  table.add("shl", [](U a, uint32_t by) { return (a << (by % bits)) & -U(by < bits); }, "bu");
  table.add("shr", [](U a, uint32_t by) { return (a >> (by % bits)) & -U(by < bits); }, "bu");
  table.add("shr", [](S a, uint32_t by) { return a >> (by < bits ? by : bits - 1); });
  table.add("setp.eq", [](U a, U b) { return a == b; }, "bus");
  table.add("setp.ne", [](U a, U b) { return a != b; }, "bus");
  add_integer_order<U>(table);
  add_integer_order<S>(table);
}

template <class F, class Bits>
void add_floats(const Table& table) {
  table.add("mov", [](F a) { return a; });
  table.add("selp", [](F a, F b, uint32_t choice) { return choice != 0 ? a : b; });
  table.add("add", [](F a, F b) { return a + b; });
  table.add("sub", [](F a, F b) { return a - b; });
  table.add("mul", [](F a, F b) { return a * b; });
  table.add("div", [](F a, F b) { return a / b; });
  table.add("rcp", [](F a) { return 1 / a; });
  table.add("fma", [](F a, F b, F c) { return std::fma(a, b, c); });
  table.add("neg", [](F a) { return -a; });
  table.add("abs", [](F a) { return std::abs(a); });
  table.add("flush", [](F a) {
    const Bits sign = Bits{1} << (8 * sizeof(F) - 1), value = std::bit_cast<Bits>(a);
    return std::bit_cast<F>((value & ~sign) < std::bit_cast<Bits>(std::numeric_limits<F>::min()) ? value & sign
                                                                                                 : value);
  });
  add_order<F>(table);
}

void add_all(OperationMap& operations) {
  const Table table{operations};
  add_integers<uint32_t>(table);
  add_integers<uint64_t>(table);
  add_floats<float, uint32_t>(table);
  add_floats<double, uint64_t>(table);
  table.add("mul.wide", [](int32_t a, int32_t b) { return int64_t{a} * b; });
  table.add("mul.wide", [](uint32_t a, uint32_t b) { return uint64_t{a} * b; });
  table.add("widen", [](int32_t a) { return int64_t{a}; });
  table.add("widen", [](uint32_t a) { return uint64_t{a}; });
  table.add("low", [](uint64_t a) { return uint32_t(a); });
  table.add("high", [](uint64_t a) { return uint32_t(a >> 32); });
  table.add("pack", [](uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; });
  table.add("cvt.f64", [](float a) { return double{a}; });
  table.add("cvt.f32", [](double a) { return float(a); });
}

LaneMask true_lanes(const Register& predicate) {
  const hn::CappedTag<uint32_t, warp_size> tag;
  LaneMask lanes = 0;
  for (std::size_t i = 0; i < warp_size; i += hn::Lanes(tag)) {
    uint64_t bits = 0;
    hn::StoreMaskBits(tag, hn::Ne(hn::Load(tag, predicate.narrow + i), hn::Zero(tag)),
                      reinterpret_cast<uint8_t*>(&bits));
    lanes |= LaneMask(bits) << i;
  }
  return lanes;
}

template <class T>
HWY_INLINE void blend(T* to, const T* from, LaneMask lanes) {
  const hn::CappedTag<T, warp_size> tag;
  for (std::size_t i = 0; i < warp_size; i += hn::Lanes(tag)) {
    const uint64_t bits = lanes >> i;
    const auto mask = hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t*>(&bits));
    hn::Store(hn::IfThenElse(mask, hn::Load(tag, from + i), hn::Load(tag, to + i)), tag, to + i);
  }
}

void copy_lanes(Register& to, const Register& from, LaneMask lanes, bool wide) {
  wide ? blend(to.wide, from.wide, lanes) : blend(to.narrow, from.narrow, lanes);
}

void fill(Register& to, uint64_t value, bool wide) {
  if (wide) {
    for (uint64_t& lane : to.wide) lane = value;
  } else {
    for (uint32_t& lane : to.narrow) lane = uint32_t(value);
  }
}

RegisterFunctions functions() { return {true_lanes, copy_lanes, fill}; }

}  // namespace rotor::emulator::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rotor::emulator {

HWY_EXPORT(add_all);
HWY_EXPORT(functions);

void add_common_operations(OperationMap& operations) { HWY_DYNAMIC_DISPATCH(add_all)(operations); }
RegisterFunctions register_functions() { return HWY_DYNAMIC_DISPATCH(functions)(); }

}  // namespace rotor::emulator
#endif
