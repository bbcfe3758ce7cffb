#pragma once

#include "sim/cardiac/kernels/coefficients.hpp"

// The cell update for the GPU. Its roundings are spelled out, so the compiler cannot
// fuse two kernels differently. NVRTC reads this too, so it includes no standard
// header.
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

}  // namespace rotor::cardiac
