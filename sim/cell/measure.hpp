#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "sim/cell/settings.hpp"

// Experiments on one cell or a cable, in double precision on the calling thread, with the tissue's own scheme. Each
// throws InputError if the model lacks what it needs, or blows up.
namespace rotor::cell {

struct Experiment {
  const Model& model;
  std::span<const double> constants;
  TissueSettings settings;
  std::stop_token stop;                           // what has been measured by then is returned
  std::function<void(double fraction)> progress;  // may be empty
};

struct Beat {
  double rest = 0;  // the potential as the pulse starts
  double peak = 0;
  std::optional<double> apd90;  // none if the cell had not recovered by the next pulse
};

// From the initial state, with settings.pulse every `cycle`. Without a cycle, the model's own protocol paces it, and a
// model with none is left to beat by itself.
std::vector<Beat> measure_beats(const Experiment& experiment, std::optional<double> cycle, int beats);

struct RestitutionPoint {
  double cycle = 0;
  double diastolic_interval = 0;  // before the last beat
  double apd90 = 0;               // of the last beat
  double previous_apd90 = 0;
  std::optional<double> slope;  // of apd90 against the interval, from the point before
  bool alternans = false;       // the last two beats differ by over 1%
};

// Dynamic restitution: so many beats at each of a falling list of cycles, from settings.cycle or `first_cycle`, until
// the cell no longer follows. `on_point` may be empty.
std::vector<RestitutionPoint> measure_restitution(const Experiment& experiment,
                                                  const std::function<void(const RestitutionPoint&)>& on_point = {},
                                                  std::optional<double> first_cycle = {}, int beats = 20);

// Between cells 80 and 140 of a resting cable of 200, after a pulse to the first 10. None if no wave arrives.
std::optional<double> measure_velocity(const Experiment& experiment);

}  // namespace rotor::cell
