#include "sim/cardiac/kernels/cpu_row.hpp"

#include "sim/cardiac/kernels/kernels.hpp"

#include "support/simd_targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/cardiac/kernels/cpu_row.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rotor::cardiac::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

#define ROTOR_CELL HWY_INLINE
template <class V>
ROTOR_CELL V add(V a, V b) {
  return hn::Add(a, b);
}
template <class V>
ROTOR_CELL V multiply_add(V a, V b, V c) {
  return hn::MulAdd(a, b, c);
}
template <class V>
ROTOR_CELL V multiply_subtract(V a, V b, V c) {
  return hn::MulSub(a, b, c);
}
template <class V>
ROTOR_CELL V reciprocal(V x) {
  return hn::Div(hn::Set(hn::DFromV<V>(), 1), x);
}
#include "sim/cardiac/kernels/cell_update.inl"
#undef ROTOR_CELL

// A cell's update is one long chain of dependent instructions. Each turn of the main
// loop works on three vectors at different stages, so the processor always has
// something independent at hand.
template <bool Scars, class Real>
HWY_INLINE void step_cells(const Coefficients<Real>& scalars, const RowStep<Real> row) {
  const hn::ScalableTag<Real> tag;
  using V = hn::Vec<decltype(tag)>;
  const auto all = [&](Real value) HWY_ATTR { return hn::Set(tag, value); };
  const auto& [alpha, offset_e, offset_1, minus_dt, best_growth, lag_e, lag_1,
               least_rate, goal_ee, goal_e] = scalars;
  const Coefficients<V> c{
      all(alpha), all(offset_e), all(offset_1),   all(minus_dt), all(best_growth),
      all(lag_e), all(lag_1),    all(least_rate), all(goal_ee),  all(goal_e)};
  const int lanes = static_cast<int>(hn::Lanes(tag));

  const auto diffused = [&](std::ptrdiff_t x) HWY_ATTR {
    return diffuse(Scars ? hn::Load(tag, row.alphas + x) : c.alpha,
                   Scars ? hn::Load(tag, row.minus_sides + x) : all(-4),
                   hn::Load(tag, row.centre + x), hn::LoadU(tag, row.centre + x - 1),
                   hn::LoadU(tag, row.centre + x + 1), hn::Load(tag, row.north + x),
                   hn::Load(tag, row.south + x));
  };

  V ahead = diffused(0);
  const auto step_e = [&](std::ptrdiff_t x) HWY_ATTR {
    hn::Store(excite(c, ahead, hn::Load(tag, row.r + x)), tag, row.north + x);
    ahead = diffused(x + lanes);
  };
  const auto step_r = [&](std::ptrdiff_t x) HWY_ATTR {
    hn::Store(recover(c, hn::Load(tag, row.north + x), hn::Load(tag, row.r + x)), tag,
              row.r + x);
  };

  const int cells = round_up(row.cells, lanes);
  const std::ptrdiff_t lag = std::min(6 * lanes, cells);
  for (std::ptrdiff_t x = 0; x < lag; x += lanes) step_e(x);
#pragma GCC unroll 4
  for (std::ptrdiff_t x = lag; x < cells; x += lanes) {
    step_e(x);
    step_r(x - lag);
  }
  for (std::ptrdiff_t x = cells - lag; x < cells; x += lanes) step_r(x);
}

template <class Real>
void step_row(const Coefficients<Real>& c, const RowStep<Real>& row) {
  if (row.alphas != nullptr) {
    step_cells<true>(c, row);
  } else {
    step_cells<false>(c, row);
  }
}

RowKernel<float> row_kernel_f32() { return step_row<float>; }
RowKernel<double> row_kernel_f64() { return step_row<double>; }
const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace rotor::cardiac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rotor::cardiac {

HWY_EXPORT(row_kernel_f32);
HWY_EXPORT(row_kernel_f64);
HWY_EXPORT(target_name);

RowKernel<float> best_row_kernel(float) {
  return HWY_DYNAMIC_DISPATCH(row_kernel_f32)();
}
RowKernel<double> best_row_kernel(double) {
  return HWY_DYNAMIC_DISPATCH(row_kernel_f64)();
}
std::string simd_target() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace rotor::cardiac
#endif
