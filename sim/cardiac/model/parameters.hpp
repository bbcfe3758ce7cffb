#pragma once

#include <array>
#include <cmath>

namespace rotor::cardiac {

// The Aliev-Panfilov model's parameters, with cardiacsim's values.
struct Parameters {
  double a = 0.1;
  double b = 0.1;
  double kk = 8;
  double m1 = 0.07;
  double m2 = 0.3;
  double epsilon = 0.01;
  double d = 5e-5;

  // The peak of R's nullcline.
  double highest_r() const { return kk * (b + 1) * (b + 1) / 4; }

  bool operator==(const Parameters&) const = default;
};

// R may start this high, which for small kk is higher than it would ever climb.
inline constexpr double highest_start_r = 2;

struct ParameterInfo {
  using Member = double Parameters::*;

  const char* name;
  Member member;
  double low;  // the scheme is stable for every combination within these bounds
  double high;
  const char* meaning;
};

inline constexpr std::array<ParameterInfo, 7> parameter_table{{
    {"M1", &Parameters::m1, 0.02, 0.4, "Speed of recovery. Spirals break up from 0.07 to 0.13 and are stable above."},
    {"M2", &Parameters::m2, 0.1, 1, "Slows recovery, most of all in resting tissue."},
    {"a", &Parameters::a, 0.02, 0.25, "Threshold that a cell must pass to fire."},
    {"b", &Parameters::b, 0.02, 0.25, "Raises the level that R climbs towards during a beat."},
    {"kk", &Parameters::kk, 6, 12, "Strength of the excitation."},
    {"epsilon", &Parameters::epsilon, 0.001, 0.05, "Lowest rate of recovery. Larger values shorten the beat."},
    {"d", &Parameters::d, 1e-5, 2e-4, "Diffusion. Waves travel as its square root."},
}};

// The parameters on a grid, with the longest time step that is safe there, or a shorter one if that is given.
struct Scheme {
  Scheme(const Parameters& model, double dx, double longest_dt = HUGE_VAL);

  // Steps so short that their changes are lost in f32's rounding; docs/performance.md has the measurements.
  bool too_fine_for_f32(bool compensated = false) const { return dt < (compensated ? 5e-5 : 5e-4); }
  // A wave front is then thinner than a cell, and may stall.
  bool too_coarse() const { return alpha / dt < 0.4; }

  Parameters parameters;
  double dt;
  double alpha;
};

// Rates count these for a cell and step, as cardiacsim does.
inline constexpr int flops_per_update = 28;
inline constexpr int values_per_update = 4;

}  // namespace rotor::cardiac
