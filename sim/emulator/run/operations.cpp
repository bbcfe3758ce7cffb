// The table of operations, and the less common of them.
#include <algorithm>
#include <cmath>
#include <limits>

#include "sim/emulator/run/operation_table.hpp"

namespace rotor::emulator {
namespace {

using std::int32_t, std::int64_t, std::uint32_t, std::uint64_t;

struct Portable {
  template <class Lambda>
  static void run(Register& to, const RegisterFile& file, const Slot* slots) {
    EachLane<Lambda>::apply(to, file, slots);
  }
};
using Table = OperationTable<Portable>;

template <class T>
constexpr uint32_t bits_in = 8 * sizeof(T);

template <class U>
U low_bits(uint32_t count) {
  return count >= bits_in<U> ? ~U{0} : (U{1} << count) - 1;
}

template <class T>
T extract_field(T value, uint32_t start, uint32_t length) {
  using U = std::make_unsigned_t<T>;
  start &= 0xFF, length &= 0xFF;
  if (length == 0) return 0;
  const U field = low_bits<U>(start >= bits_in<T> ? 0 : std::min(length, bits_in<T> - start));
  const bool negative = std::is_signed_v<T> && (U(value) >> std::min(start + length - 1, bits_in<T> - 1) & 1) != 0;
  return T((U(value) >> start % bits_in<T> & field) | (negative ? ~field : 0));
}

template <class T>
uint32_t highest_bit(T value) {
  return uint32_t(std::bit_width(std::make_unsigned_t<T>(std::cmp_less(value, 0) ? ~value : value))) - 1;
}

template <class T, class Twice>
void add_integers(const Table& table) {
  using U = std::make_unsigned_t<T>;
  // Dividing by zero gives all ones on the card, and does not trap.
  table.add("div", [](T a, T b) { return b == 0 ? T(-1) : std::is_signed_v<T> && b == T(-1) ? T(-U(a)) : a / b; });
  table.add("rem", [](T a, T b) { return b == 0 ? T(-1) : std::is_signed_v<T> && b == T(-1) ? T(0) : a % b; });
  table.add("mul.hi", [](T a, T b) { return T(Twice(a) * b >> bits_in<T>); });
  table.add("sad", [](T a, T b, U c) { return c + (a < b ? U(b) - U(a) : U(a) - U(b)); });
  table.add("bfe", [](T a, uint32_t start, uint32_t length) { return extract_field(a, start, length); });
  table.add("bfind", [](T a) { return highest_bit(a); });
  table.add("bfind.shiftamt", [](T a) { return highest_bit(a) == ~0U ? ~0U : bits_in<T> - 1 - highest_bit(a); });
}

template <class U>
void add_bits(const Table& table) {
  table.add("popc", [](U a) { return std::popcount(a); }, "b");
  table.add("clz", [](U a) { return std::countl_zero(a); }, "b");
  table.add("cnot", [](U a) { return U(a == 0); }, "b");
  const auto reverse = [](U a) {
    U reversed = 0;
    for (uint32_t i = 0; i < bits_in<U>; ++i, a >>= 1) reversed = reversed << 1 | (a & 1);
    return reversed;
  };
  table.add("brev", reverse, "b");
  const auto insert = [](U field, U base, uint32_t start, uint32_t length) {
    start &= 0xFF;
    if (start >= bits_in<U>) return base;
    const U place = low_bits<U>(length & 0xFF) << start;
    return (base & ~place) | (field << start & place);
  };
  table.add("bfi", insert, "bu");
  table.add("addc", [](U a, U b, uint32_t carry) { return a + b + carry; }, "us");
  table.add("subc", [](U a, U b, uint32_t borrow) { return a - b - borrow; }, "us");
  table.add("carry", [](U a, U b, uint32_t carry) { return a + b < a || a + b + carry < carry; }, "us");
  table.add("borrow", [](U a, U b, uint32_t borrow) { return a < b || a - b < borrow; }, "us");
  // The new value of an atomic, from the old.
  table.add("exch", [](U /*old*/, U value) { return value; }, "b");
  table.add("cas", [](U old, U expected, U value) { return old == expected ? value : old; }, "b");
  table.add("inc", [](U old, U top) { return old >= top ? 0 : old + 1; });
  table.add("dec", [](U old, U top) { return old == 0 || old > top ? top : old - 1; });
}

uint32_t permute_bytes(uint32_t a, uint32_t b, uint32_t selectors) {
  uint32_t result = 0;
  for (int i = 0; i < 4; ++i, selectors >>= 4) {
    const uint32_t byte = (uint64_t{b} << 32 | a) >> 8 * (selectors & 7) & 0xFF;
    result |= ((selectors & 8) == 0 ? byte : byte >= 0x80 ? 0xFF : 0) << 8 * i;
  }
  return result;
}

uint32_t look_up_logic(uint32_t a, uint32_t b, uint32_t c, uint32_t truth) {
  uint32_t result = 0;
  for (int i = 0; i < 8; ++i) {
    if ((truth >> i & 1) != 0) result |= ((i & 4) != 0 ? a : ~a) & ((i & 2) != 0 ? b : ~b) & ((i & 1) != 0 ? c : ~c);
  }
  return result;
}

void add_words(const Table& table) {
  using U = uint32_t;
  table.add("prmt", [](U a, U b, U c) { return permute_bytes(a, b, c); }, "b");
  table.add("lop3", [](U a, U b, U c, U truth) { return look_up_logic(a, b, c, truth); }, "b");
  table.add("shf.l.wrap", [](U a, U b, U by) { return U((uint64_t{b} << 32 | a) << by % 32 >> 32); }, "b");
  table.add("shf.r.wrap", [](U a, U b, U by) { return U((uint64_t{b} << 32 | a) >> by % 32); }, "b");
  table.add("shf.l.clamp", [](U a, U b, U by) { return U((uint64_t{b} << 32 | a) << std::min(by, 32U) >> 32); }, "b");
  table.add("shf.r.clamp", [](U a, U b, U by) { return U((uint64_t{b} << 32 | a) >> std::min(by, 32U)); }, "b");
  table.add("mul24.lo", [](U a, U b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); });
  table.add("mul24.lo", [](int32_t a, int32_t b) { return U(extract_field(a, 0, 24)) * U(extract_field(b, 0, 24)); });
}

// Out of range gives the nearest integer that there is. For NaN, see the PTX manual under cvt.
template <class T, class F>
T to_integer(F value) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(value))
    return sizeof(F) == 8 || sizeof(T) == 8 ? T(std::numeric_limits<std::make_signed_t<T>>::min()) : 0;
  return value <= F(Limits::min()) ? Limits::min() : value >= F(Limits::max()) ? Limits::max() : T(value);
}

template <class F, class T>
void add_conversions(const Table& table) {
  table.add("cvt." + name_of(type_of<T>()), [](F a) { return to_integer<T>(a); });
  table.add("cvt." + name_of(type_of<F>()), [](T a) { return F(a); });
}

template <class F>
void add_floats(const Table& table) {
  // A NaN loses to a number, and -0 is less than +0.
  table.add("min", [](F a, F b) { return a < b || std::isnan(b) || (a == b && std::signbit(a)) ? a : b; });
  table.add("max", [](F a, F b) { return a > b || std::isnan(b) || (a == b && std::signbit(b)) ? a : b; });
  table.add("copysign", [](F sign, F size) { return std::copysign(size, sign); });
  table.add("saturate", [](F a) { return a > 0 ? std::min(a, F(1)) : F(0); });
  table.add("sqrt", [](F a) { return std::sqrt(a); });
  table.add("rsqrt", [](F a) { return F(1 / std::sqrt(double{a})); });
  table.add("rni", [](F a) { return std::nearbyint(a); });
  table.add("rzi", [](F a) { return std::trunc(a); });
  table.add("rmi", [](F a) { return std::floor(a); });
  table.add("rpi", [](F a) { return std::ceil(a); });
  table.add("setp.eq", [](F a, F b) { return a == b; });
  table.add("setp.ne", [](F a, F b) { return a < b || a > b; });
  table.add("setp.equ", [](F a, F b) { return !(a < b || a > b); });
  table.add("setp.neu", [](F a, F b) { return a != b; });
  table.add("setp.ltu", [](F a, F b) { return !(a >= b); });
  table.add("setp.leu", [](F a, F b) { return !(a > b); });
  table.add("setp.gtu", [](F a, F b) { return !(a <= b); });
  table.add("setp.geu", [](F a, F b) { return !(a < b); });
  table.add("setp.nan", [](F a, F b) { return std::isunordered(a, b); });
  table.add("setp.num", [](F a, F b) { return !std::isunordered(a, b); });
  table.add("testp.finite", [](F a) { return std::isfinite(a); });
  table.add("testp.infinite", [](F a) { return std::isinf(a); });
  table.add("testp.number", [](F a) { return !std::isnan(a); });
  table.add("testp.notanumber", [](F a) { return std::isnan(a); });
  table.add("testp.normal", [](F a) { return std::isnormal(a) || a == 0; });
  table.add("testp.subnormal", [](F a) { return std::fpclassify(a) == FP_SUBNORMAL; });
  add_conversions<F, int32_t>(table);
  add_conversions<F, uint32_t>(table);
  add_conversions<F, int64_t>(table);
  add_conversions<F, uint64_t>(table);
}

OperationMap all_operations() {
  OperationMap operations;
  add_common_operations(operations);
  const Table table{operations};
  add_integers<int32_t, int64_t>(table);
  add_integers<uint32_t, uint64_t>(table);
  add_integers<int64_t, __int128_t>(table);
  add_integers<uint64_t, __uint128_t>(table);
  add_bits<uint32_t>(table);
  add_bits<uint64_t>(table);
  add_words(table);
  add_floats<float>(table);
  add_floats<double>(table);
  table.add("sin", [](float a) { return std::sin(a); });
  table.add("cos", [](float a) { return std::cos(a); });
  table.add("tanh", [](float a) { return std::tanh(a); });
  table.add("ex2", [](float a) { return std::exp2(a); });
  table.add("lg2", [](float a) { return std::log2(a); });
  return operations;
}

}  // namespace

void add_operation(OperationMap& operations, std::string_view name, std::string_view kinds, LaneFunction function,
                   ptx::Type result, const ptx::Type* sources, std::size_t count) {
  for (const char kind : kinds.empty() ? std::string_view(&sources->kind, 1) : kinds) {
    operations[std::string(name) + '.' + name_of({kind, sources->bits})] = {
        function, result, {sources, sources + count}};
  }
}

const Operation* find_operation(std::string_view name) {
  static const OperationMap operations = all_operations();
  const auto found = operations.find(name);
  return found == operations.end() ? nullptr : &found->second;
}

}  // namespace rotor::emulator
