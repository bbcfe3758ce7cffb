#pragma once

#include <cmath>
#include <stop_token>

#include "sim/cell/measure.hpp"
#include "sim/cell/single_cell.hpp"

namespace rotor::cell {

inline constexpr double max_steps_per_beat = 2e7;

// The mean of `pace` over the step that starts at `time`, so that a pulse gives the same charge whatever dt is.
double pace_during(const TimedPulse& pulse, double time, double dt);

// Of the potential at equal steps from the start of a beat.
Beat analyse_beat(std::span<const double> trace, double dt);

// A single cell whose beats are recorded.
class PacedCell {
 public:
  PacedCell(const Model& model, std::span<const double> constants, double dt, std::stop_token stop);

  double time() const { return cell_.time(); }
  bool stopped() const { return stop_.stop_requested(); }
  bool blew_up();

  // The potential from now until `end`. It is cut short if the cell is stopped or blows up, or has come down from a
  // peak at least `enough_rise` high. `jump` is added to the potential before the first step.
  std::vector<double> record(const TimedPulse& pulse, double end, double enough_rise = HUGE_VAL, double jump = 0);

 private:
  double& potential() { return cell_.states()[potential_]; }

  int potential_;
  double dt_;
  SingleCell cell_;
  std::stop_token stop_;
};

}  // namespace rotor::cell
