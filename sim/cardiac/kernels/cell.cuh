#pragma once

#include "sim/cardiac/kernels/arithmetic.cuh"
#include "sim/cardiac/kernels/fold.hpp"
#include "sim/cardiac/tissue/grid.hpp"

namespace rotor::cardiac {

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
