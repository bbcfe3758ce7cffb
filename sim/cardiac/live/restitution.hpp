#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "sim/cardiac/model/scenario.hpp"

namespace rotor::cardiac {

// How a beat's length depends on the rest before it.
struct RestitutionCurve {
  struct Point {
    double interval;
    double apd;
  };

  std::vector<Point> points;  // from the longest interval to the shortest that still conducts

  // Between a point and the one before it.
  double slope_at(std::size_t point) const;
  // Both are none without two points; the second also if no slope is above 1.
  std::optional<double> steepest_slope() const;
  std::optional<double> steep_below() const;  // the interval at which the slope passes 1
};

// The S1-S2 protocol on a small sheet of the scenario's tissue, on the calling thread: two even beats, and from there
// one ever earlier beat. So the curve ends where a wave no longer travels, as it does for the beats at the probes.
// `on_progress` gets the curve so far. Throws InputError if the even beats do not cross the sheet.
RestitutionCurve measure_restitution(const Scenario& scenario, const std::stop_token& stop = {},
                                     const std::function<void(const RestitutionCurve&)>& on_progress = {});

}  // namespace rotor::cardiac
