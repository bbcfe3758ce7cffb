#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/cardiac/live/traces.hpp"
#include "sim/cardiac/model/scenario.hpp"

namespace rotor::cardiac {

// A beat at a probe. It begins as the potential rises through half of its span, and ends as it falls through a tenth.
struct Beat {
  double time;
  std::optional<double> apd;       // none until it has ended, or if the next began first
  std::optional<double> interval;  // diastolic: since the beat before it ended
  // In the model's units, from when the wave passed the points around the probe. None where it did not pass them all.
  std::optional<double> velocity;
};

std::vector<Beat> find_beats(std::span<const Sample> samples, int probe, const Scenario& scenario);

// How far back the window's plots reach.
inline double recent_time(const Scenario& scenario) { return 300 * scenario.scales().time; }
// Samples further apart than this, times the scale of time, may have missed a beat.
inline constexpr double max_sample_gap = 8;

}  // namespace rotor::cardiac
