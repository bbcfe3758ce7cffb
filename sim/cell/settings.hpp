#pragma once

#include <optional>
#include <stop_token>

#include "sim/cell/model.hpp"

namespace rotor::cell {

// What a tissue of a model needs besides its equations. Lengths are in mm if the model has a unit of time.
struct TissueSettings {
  double diffusion = 0;
  double dx = 0;
  double dt = 0;
  Pulse pulse;       // of no length if the model has no stimulus
  double cycle = 0;  // an unhurried time from beat to beat

  // Of the potential. A cell activates as it passes the threshold.
  double rest = 0;
  double peak = 0;
  double threshold = 0;
  std::optional<double> apd90;  // of the first beat

  // To show the potential in mV. The factor is 0 if the model gives none.
  double millivolts_per_unit = 0;
  double millivolts_at_zero = 0;
};

// Settings that the user has given, and that are taken as they are.
struct GivenSettings {
  std::optional<double> diffusion;
  std::optional<double> dx;
  std::optional<double> dt;
};

// The longest step that diffusion on such a grid allows.
inline double diffusion_step_limit(double diffusion, double dx, int dimensions = 2) {
  return dx * dx / (2 * dimensions * diffusion);
}

// Takes `diffusion:`, `dx:`, `dt:` and `threshold:` from the model's header where it has them, and runs single beats:
// dt is shortened until diffusion is stable and the beat has settled. That takes from milliseconds to, for the largest
// models, seconds. Throws InputError if the model has no potential or blows up; returns nothing if stopped.
std::optional<TissueSettings> choose_settings(const Model& model, std::span<const double> constants,
                                              const GivenSettings& given = {}, const std::stop_token& stop = {});

}  // namespace rotor::cell
