#include "sim/cardiac/tissue/multiply_add.hpp"

#include "support/simd_targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/cardiac/tissue/multiply_add.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/nanobenchmark.h>

HWY_BEFORE_NAMESPACE();
namespace rotor::cardiac::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Enough independent chains to fill two multiply-add units.
template <class Real>
double multiply_add_chains(int rounds) {
  constexpr int chains = 12;
  const hn::ScalableTag<Real> tag;
  const auto half = hn::Set(tag, static_cast<Real>(hwy::Unpredictable1()) / 2);
  hn::Vec<decltype(tag)> values[chains];
  for (int i = 0; i < chains; ++i) values[i] = hn::Iota(tag, i);
  for (int round = 0; round < rounds; ++round) {
    for (auto& value : values) value = hn::MulAdd(value, half, half);
  }
  for (const auto& value : values) hwy::PreventElision(hn::ReduceSum(tag, value));
  return 2.0 * rounds * chains * static_cast<double>(hn::Lanes(tag));
}

double multiply_add_loop(Precision precision, int rounds) {
  return precision == Precision::f32 ? multiply_add_chains<float>(rounds) : multiply_add_chains<double>(rounds);
}

}  // namespace rotor::cardiac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rotor::cardiac {

HWY_EXPORT(multiply_add_loop);

double run_multiply_adds(Precision precision, int rounds) {
  return HWY_DYNAMIC_DISPATCH(multiply_add_loop)(precision, rounds);
}

}  // namespace rotor::cardiac
#endif
