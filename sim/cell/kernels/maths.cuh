#pragma once

// The functions that generated equations call. In f32 most are one instruction of the
// special function unit, good to about two units in the last place.

#define ROTOR_INLINE __device__ __forceinline__

ROTOR_INLINE float reciprocal(float x) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
ROTOR_INLINE float square_root(float x) {
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
ROTOR_INLINE float two_to_the(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
ROTOR_INLINE float binary_log(float x) {
  asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
ROTOR_INLINE float natural_log(float x) { return binary_log(x) * 0.693147181f; }

// (exp(x) - 1) / x. Near 0 the quotient loses every digit, so a series takes over.
ROTOR_INLINE float exprel(float x) {
  const float series =
      fma(fma(fma(fma(x, 1.f / 120, 1.f / 24), x, 1.f / 6), x, 0.5f), x, 1.f);
  const float quotient = (two_to_the(x * 1.44269504f) - 1) * reciprocal(x);
  return fabs(x) < 0.125f ? series : quotient;
}

ROTOR_INLINE float power(float x, float y) {
  const float size = two_to_the(y * binary_log(fabs(x)));
  const float if_whole = floor(0.5f * y) == 0.5f * y ? size : -size;
  const float if_negative = floor(y) == y ? if_whole : __int_as_float(0x7fffffff);
  return y == 0 ? 1 : x < 0 ? if_negative : size;
}

ROTOR_INLINE double reciprocal(double x) { return 1 / x; }
ROTOR_INLINE double square_root(double x) { return sqrt(x); }
ROTOR_INLINE double two_to_the(double x) { return exp2(x); }
ROTOR_INLINE double natural_log(double x) { return log(x); }
ROTOR_INLINE double exprel(double x) { return x == 0 ? 1 : expm1(x) / x; }
ROTOR_INLINE double power(double x, double y) { return pow(x, y); }
