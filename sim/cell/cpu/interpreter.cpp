#include "sim/cell/cpu/interpreter.hpp"

#include <limits>
#include <numbers>

#include "sim/cell/arithmetic.hpp"

#include "support/simd_targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/cell/cpu/interpreter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace rotor::cell::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The accumulator takes half of the vector registers.
constexpr int vectors = HWY_TARGET <= HWY_AVX3 ? 16 : 8;

template <class Real>
struct Block {
  using Tag = hn::ScalableTag<Real>;
  using V = hn::Vec<Tag>;
  static constexpr Tag tag{};
  static constexpr std::ptrdiff_t lanes = hn::MaxLanes(tag), cells = lanes * vectors;
  static constexpr Real infinity = std::numeric_limits<Real>::infinity();
  static constexpr Real overflow_exponent = std::numeric_limits<Real>::max_exponent;

  static HWY_INLINE V all(double value) { return hn::Set(tag, static_cast<Real>(value)); }
  static HWY_INLINE V truth(hn::Mask<Tag> mask) { return hn::IfThenElseZero(mask, all(1)); }
  static HWY_INLINE V choose(V condition, V a, V b) { return hn::IfThenElse(hn::Eq(condition, all(0)), b, a); }

  // Highway's functions hold only within a range, and these extend them to every value.
  static HWY_INLINE V exp2(V x) {
    return hn::IfThenElse(hn::Lt(x, all(overflow_exponent)), hn::Exp2(tag, x), hn::Add(x, all(infinity)));
  }
  static HWY_INLINE V exprel(V x) {
    const V ratio = hn::Div(hn::Expm1(tag, x), x);
    const auto in_range = hn::Lt(x, all(0.68 * overflow_exponent));
    return hn::IfThenElse(in_range, choose(x, ratio, all(1)), hn::Add(x, all(infinity)));
  }
  static HWY_INLINE V log(V x) {
    const auto in_range = hn::And(hn::Gt(x, all(0)), hn::Lt(x, all(infinity)));
    const V beyond = choose(x, hn::IfThenElse(hn::Gt(x, all(0)), x, hn::NaN(tag)), all(-infinity));
    return hn::IfThenElse(in_range, hn::Log(tag, x), beyond);
  }
  static HWY_INLINE V power(V x, V y) {
    const V size = exp2(hn::Mul(hn::Mul(y, all(std::numbers::log2e)), log(hn::Abs(x))));
    const V half = hn::Mul(y, all(0.5));
    const V if_whole = hn::IfThenElse(hn::Eq(half, hn::Floor(half)), size, hn::Neg(size));
    const V if_negative = hn::IfThenElse(hn::Eq(y, hn::Floor(y)), if_whole, hn::NaN(tag));
    return choose(y, hn::IfThenElse(hn::Lt(x, all(0)), if_negative, size), all(1));
  }

  template <bool Uniform>
  struct Operand {
    HWY_INLINE Operand(int index, Real* const* slots, const Real* uniforms)
        : values(Uniform ? uniforms + index : slots[index]) {}
    HWY_INLINE V operator[](int vector) const {
      return Uniform ? hn::Set(tag, *values) : hn::LoadU(tag, values + vector * lanes);
    }

    const Real* values;
  };

  // Too long to be written out for each vector.
  static HWY_NOINLINE void call(const Instruction& instruction, Real* const* slots, const Real* uniforms) {
    const bool x_is_uniform = (instruction.code & 1) != 0, y_is_uniform = (instruction.code & 2) != 0;
    const Real* const x = x_is_uniform ? uniforms + instruction.x : slots[instruction.x];
    const Real* const y = y_is_uniform ? uniforms + instruction.y : slots[instruction.y];
    Real* const z = slots[instruction.z];
#define ROTOR_EACH_VECTOR(value)                                                   \
  for (std::ptrdiff_t i = 0; i < cells; i += lanes) hn::StoreU(value, tag, z + i); \
  return
    switch (instruction.function) {
      case Op::exp2:
        ROTOR_EACH_VECTOR(exp2(hn::LoadU(tag, x + i)));
      case Op::exprel:
        ROTOR_EACH_VECTOR(exprel(hn::LoadU(tag, x + i)));
      case Op::log:
        ROTOR_EACH_VECTOR(log(hn::LoadU(tag, x + i)));
      case Op::logical_not:
        ROTOR_EACH_VECTOR(choose(hn::LoadU(tag, x + i), all(0), all(1)));
      case Op::power:
        ROTOR_EACH_VECTOR(
            power(x_is_uniform ? all(*x) : hn::LoadU(tag, x + i), y_is_uniform ? all(*y) : hn::LoadU(tag, y + i)));
      default:  // trigonometry, which cell models hardly use
        for (std::ptrdiff_t i = 0; i < cells; ++i) z[i] = static_cast<Real>(apply(instruction.function, x[i], 0, 0));
    }
#undef ROTOR_EACH_VECTOR
  }

  static void run(std::span<const Instruction> instructions, Real* const* slots, const Real* uniforms) {
// Fully unrolled, the accumulator stays in registers.
#define ROTOR_UNROLLED _Pragma("GCC unroll 16") for (int i = 0; i < vectors; ++i)
#define ROTOR_CASE(form, x_is_uniform, y_is_uniform, value)                         \
  case code_of(Form::form, x_is_uniform, y_is_uniform): {                           \
    [[maybe_unused]] const Operand<x_is_uniform> x(instruction.x, slots, uniforms); \
    [[maybe_unused]] const Operand<y_is_uniform> y(instruction.y, slots, uniforms); \
    ROTOR_UNROLLED a[i] = value;                                                    \
    break;                                                                          \
  }
#define ROTOR_UNARY(form, value) ROTOR_CASE(form, false, false, value)
#define ROTOR_BINARY(form, value) ROTOR_UNARY(form, value) ROTOR_CASE(form, true, false, value)
#define ROTOR_TERNARY(form, value) \
  ROTOR_BINARY(form, value) ROTOR_CASE(form, false, true, value) ROTOR_CASE(form, true, true, value)

    V a[vectors] = {};
    for (const Instruction& instruction : instructions) {
      switch (instruction.code) {
        ROTOR_BINARY(load, x[i])
        ROTOR_UNARY(negate, hn::Neg(a[i]))
        ROTOR_UNARY(reciprocal, hn::Div(all(1), a[i]))
        ROTOR_UNARY(sqrt, hn::Sqrt(a[i]))
        ROTOR_UNARY(abs, hn::Abs(a[i]))
        ROTOR_UNARY(floor, hn::Floor(a[i]))
        ROTOR_UNARY(square, hn::Mul(a[i], a[i]))
        ROTOR_BINARY(add, hn::Add(a[i], x[i]))
        ROTOR_BINARY(multiply, hn::Mul(a[i], x[i]))
        ROTOR_BINARY(equal, truth(hn::Eq(a[i], x[i])))
        ROTOR_BINARY(a_minus_x, hn::Sub(a[i], x[i]))
        ROTOR_BINARY(x_minus_a, hn::Sub(x[i], a[i]))
        ROTOR_BINARY(a_less_x, truth(hn::Lt(a[i], x[i])))
        ROTOR_BINARY(x_less_a, truth(hn::Lt(x[i], a[i])))
        ROTOR_BINARY(a_at_most_x, truth(hn::Le(a[i], x[i])))
        ROTOR_BINARY(x_at_most_a, truth(hn::Le(x[i], a[i])))
        ROTOR_TERNARY(a_times_x_plus_y, hn::MulAdd(a[i], x[i], y[i]))
        ROTOR_TERNARY(x_times_y_plus_a, hn::MulAdd(x[i], y[i], a[i]))
        ROTOR_TERNARY(if_a_x_y, choose(a[i], x[i], y[i]))
        ROTOR_TERNARY(if_x_a_y, choose(x[i], a[i], y[i]))
        ROTOR_TERNARY(if_x_y_a, choose(x[i], y[i], a[i]))
        case code_of(Form::store): {
          Real* const x = slots[instruction.x];
          ROTOR_UNROLLED hn::StoreU(a[i], tag, x + i * lanes);
          break;
        }
        default: {
          call(instruction, slots, uniforms);
          const Operand<false> z(instruction.z, slots, uniforms);
          ROTOR_UNROLLED a[i] = z[i];
        }
      }
    }
#undef ROTOR_TERNARY
#undef ROTOR_BINARY
#undef ROTOR_UNARY
#undef ROTOR_CASE
#undef ROTOR_UNROLLED
  }

  // Adding opposite neighbours first keeps a mirror image exact.
  static void diffuse(const Real* potential, std::ptrdiff_t pitch, const Real* sides, Real alpha, Real* diffused) {
    for (std::ptrdiff_t i = 0; i < cells; i += lanes) {
      const Real* const at = potential + i;
      const V centre = hn::LoadU(tag, at);
      const V neighbours = hn::Add(hn::Add(hn::LoadU(tag, at - 1), hn::LoadU(tag, at + 1)),
                                   hn::Add(hn::LoadU(tag, at - pitch), hn::LoadU(tag, at + pitch)));
      const V open = sides != nullptr ? hn::LoadU(tag, sides + i) : all(4);
      hn::StoreU(hn::MulAdd(hn::Set(tag, alpha), hn::NegMulAdd(open, centre, neighbours), centre), tag, diffused + i);
    }
  }

  static void clear_scar(const Real* sides, Real* potential) {
    for (std::ptrdiff_t i = 0; i < cells; i += lanes) {
      const auto is_scar = hn::Lt(hn::LoadU(tag, sides + i), all(0));
      hn::StoreU(hn::IfThenZeroElse(is_scar, hn::LoadU(tag, potential + i)), tag, potential + i);
    }
  }

  static BlockKernels<Real> kernels() { return {cells, run, diffuse, clear_scar}; }
};

BlockKernels<float> kernels_f32() { return Block<float>::kernels(); }
BlockKernels<double> kernels_f64() { return Block<double>::kernels(); }

}  // namespace rotor::cell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rotor::cell {

HWY_EXPORT(kernels_f32);
HWY_EXPORT(kernels_f64);

BlockKernels<float> block_kernels(float) { return HWY_DYNAMIC_DISPATCH(kernels_f32)(); }
BlockKernels<double> block_kernels(double) { return HWY_DYNAMIC_DISPATCH(kernels_f64)(); }

}  // namespace rotor::cell
#endif
