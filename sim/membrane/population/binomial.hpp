#pragma once

#include <cmath>

#include "sim/membrane/model.hpp"
#include "sim/membrane/split_mix.hpp"

// Binomial samples at a cost that does not grow with n. Only +, -, *, / and the square root are used, unfused, which
// the CPU and the GPU round alike; their libraries' logarithms differ in the last bit, and so would their runs.
namespace rotor::membrane::population {

// log(a / b), precise even where the two are close.
ROTOR_HOST_DEVICE double log_ratio(double a, double b) {
  constexpr double root_2 = 1.4142135623730951, log_2 = 0.6931471805599453;
  int doublings = 0;
  for (; a > b * root_2; ++doublings) b *= 2;
  for (; a * root_2 < b; --doublings) a *= 2;
  const double s = (a - b) / (a + b), t = s * s;
  const double tail = 1.0 / 11 + t * (1.0 / 13 + t * (1.0 / 15 + t * (1.0 / 17 + t * (1.0 / 19))));
  return doublings * log_2 + 2 * s * (1 + t * (1.0 / 3 + t * (1.0 / 5 + t * (1.0 / 7 + t * (1.0 / 9 + t * tail)))));
}

// What Stirling's formula at k + 1 lacks of log(k!).
ROTOR_HOST_DEVICE double stirling_error(double k) {
  if (k == 0) return 0.08106146679532726;
  const double inverse = 1 / (k + 1), square = inverse * inverse;
  return (1.0 / 12 - (1.0 / 360 - (1.0 / 1260 - square * (1.0 / 1680)) * square) * square) * inverse;
}

// For n·p below 10.
ROTOR_HOST_DEVICE Count binomial_by_inversion(SplitMix& random, Count n, double p) {
  constexpr Count out_of_reach = 200;
  // 1 - (1 - p)^n by squaring, kept as its distance from 1 so that a tiny p is not rounded away.
  double some = 0, base = p;
  for (Count bits = n; bits != 0; bits /= 2) {
    if (bits % 2 == 1) some += base * (1 - some);
    base *= 2 - base;
  }
  const double odds = p / (1 - p);
  while (true) {
    double left = random.uniform(), mass = 1 - some;
    for (Count k = 0; k <= n && k < out_of_reach; ++k) {
      if (left <= mass) return k;
      left -= mass;
      mass *= odds * static_cast<double>(n - k) / static_cast<double>(k + 1);
    }
  }
}

// Hörmann's transformed rejection with a squeeze, BTRS (1993), for p up to a half and n·p from 10.
ROTOR_HOST_DEVICE double binomial_by_rejection(SplitMix& random, double n, double p) {
  const double q = 1 - p, sd = sqrt(n * p * q);
  const double b = 1.15 + 2.53 * sd, a = -0.0873 + 0.0248 * b + 0.01 * p, squeeze = 0.92 - 4.2 / b;
  while (true) {
    const double u = random.uniform() - 0.5, v = random.uniform(), margin = 0.5 - fabs(u);
    const double k = floor((2 * a / margin + b) * u + n * p + 0.5);
    if (k < 0 || k > n) continue;
    if (margin >= 0.07 && v <= squeeze) return k;
    const double mode = floor((n + 1) * p);
    const double bound = (mode + 0.5) * log_ratio(q * (mode + 1), p * (n - mode + 1)) +
                         (n + 1) * log_ratio(n - mode + 1, n - k + 1) +
                         (k + 0.5) * log_ratio(p * (n - k + 1), q * (k + 1)) + stirling_error(mode) +
                         stirling_error(n - mode) - stirling_error(k) - stirling_error(n - k);
    if (log_ratio(v * (2.83 + 5.1 / b) * sd, a / (margin * margin) + b) <= bound) return k;
  }
}

// How many of n trials succeed, for p above 0.
ROTOR_HOST_DEVICE Count binomial(SplitMix& random, Count n, double p) {
  if (p >= 1) return n;
  const double rarer = p > 0.5 ? 1 - p : p, trials = static_cast<double>(n);
  const Count drawn = trials * rarer < 10 ? binomial_by_inversion(random, n, rarer)
                                          : static_cast<Count>(binomial_by_rejection(random, trials, rarer));
  const Count rare = drawn < n ? drawn : n;
  return p > 0.5 ? n - rare : rare;
}

}  // namespace rotor::membrane::population
