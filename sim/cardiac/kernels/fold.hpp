#pragma once

#include <cmath>

#include "sim/cardiac/kernels/coefficients.hpp"
#include "sim/cardiac/model/parameters.hpp"

namespace rotor::cardiac {

template <class Real>
Coefficients<Real> fold(const Scheme& scheme) {
  const Parameters& p = scheme.parameters;
  const double dt = scheme.dt;
  return {.alpha = Real(scheme.alpha),
          .offset_e = Real(std::sqrt(p.kk)),
          .offset_1 = Real(-std::sqrt(p.kk) * (1 + p.a) / 2),
          .minus_dt = Real(-dt),
          .best_growth = Real(dt * p.kk * (1 - p.a) * (1 - p.a) / 4),
          .lag_e = Real(1 / (dt * p.m1)),
          .lag_1 = Real(p.m2 / (dt * p.m1)),
          .least_rate = Real(dt * p.epsilon),
          .goal_ee = Real(-p.kk),
          .goal_e = Real(p.kk * (p.b + 1))};
}

}  // namespace rotor::cardiac
