#pragma once

#include "sim/cardiac/grid.hpp"
#include "sim/cardiac/model.hpp"

// The cell update for the GPU. Its roundings are spelled out, so the compiler cannot
// fuse two kernels differently.
#define ROTOR_CELL __device__ __forceinline__

namespace rotor::cardiac {

ROTOR_CELL float add(float a, float b) { return __fadd_rn(a, b); }
ROTOR_CELL double add(double a, double b) { return __dadd_rn(a, b); }
ROTOR_CELL float multiply_add(float a, float b, float c) { return __fmaf_rn(a, b, c); }
ROTOR_CELL double multiply_add(double a, double b, double c) {
  return __fma_rn(a, b, c);
}
template <class Real>
ROTOR_CELL Real multiply_subtract(Real a, Real b, Real c) {
  return multiply_add(a, b, -c);
}

ROTOR_CELL float reciprocal(float x) {
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}

// The hardware's 20-bit estimate and one step that triples its digits.
ROTOR_CELL double reciprocal(double x) {
  double estimate;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(x));
  const double error = multiply_add(-x, estimate, 1.0);
  return multiply_add(estimate, multiply_add(error, error, error), estimate);
}

#include "sim/cardiac/kernels/cell_update.inl"

template <class Real>
ROTOR_CELL Real diffuse(const Coefficients<Real>& c, unsigned scar_code, Real e,
                        Real west, Real east, Real north, Real south) {
  const Real diffused = diffuse(c.alpha, -Real(scar_code), e, west, east, north, south);
  return (scar_code & scar_flag) != 0 ? e : diffused;
}

template <class Real>
ROTOR_CELL void write_texel(Surface surface, int x, int y, Real e, Real r,
                            unsigned scar_code) {
  const float2 texel =
      make_float2(float(e), scar_code >= scar_flag ? scar_texel_r : float(r));
  surf2Dwrite(texel, surface, x * int(sizeof texel), y);
}

}  // namespace rotor::cardiac
