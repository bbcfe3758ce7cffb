#pragma once

#include "sim/cell/kernels/maths.cuh"
#include "sim/cell/kernels/pass.hpp"

// What every generated kernel shares. The text before it defines Real, STATES and
// UNIFORMS.

using Pass = rotor::cell::Pass<Real>;

struct Arrays {
  Real* of[STATES];
};
struct Uniforms {
  Real value[UNIFORMS];
};

// A cell's mask: how many of its neighbours are healthy, and two flags.
constexpr unsigned SIDES = 7, SCAR = 8, PACED = 16;

ROTOR_INLINE unsigned mask_at(const Pass& pass, long long i) {
  return (pass.scar != nullptr ? pass.scar[i] : 4) |
         (pass.paced != nullptr ? pass.paced[i] : 0) * PACED;
}

// The same for four cells in one word.
ROTOR_INLINE unsigned four_masks_at(const Pass& pass, long long i) {
  const auto word = [&](const unsigned char* bytes, unsigned otherwise) {
    return bytes != nullptr ? *reinterpret_cast<const unsigned*>(bytes + i) : otherwise;
  };
  return word(pass.scar, 0x04040404) | word(pass.paced, 0) * PACED;
}

// Edges mirror about the edge cell. Far beyond one, any valid index will do.
ROTOR_INLINE int mirrored(int i, int n) { return max(0, n - 1 - abs(n - 1 - abs(i))); }

// Adding opposite neighbours first keeps a mirror image exact.
ROTOR_INLINE Real diffuse(Real centre, Real west, Real east, Real north, Real south,
                          Real sides, Real alpha) {
  return fma(alpha, fma(-sides, centre, (west + east) + (north + south)), centre);
}

// Lets the next launch be set up while this one runs, and waits for the one before.
ROTOR_INLINE void follow_previous_launch() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
