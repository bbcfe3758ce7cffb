#pragma once

#include <functional>

#include "sim/cardiac/kernels/setup.hpp"
#include "sim/cardiac/model/scenario.hpp"

namespace rotor::cardiac {

// How far E in f32 is from E in f64.
struct RoundingError {
  double dt;
  double largest;
  double root_mean_square;
};

// Runs the scenario for its duration as set up and on the fastest kernel in f64, and reports the share done as it goes.
RoundingError measure_rounding(const Scenario& scenario, const Setup& in_f32,
                               const std::function<void(double)>& progress);

}  // namespace rotor::cardiac
