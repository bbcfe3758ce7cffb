#pragma once

#include <string>
#include <vector>

#include "sim/cardiac/live/traces.hpp"
#include "sim/cardiac/simulation/simulation.hpp"

namespace rotor::cardiac {

// All that the window may know about the session at one instant.
struct Snapshot {
  static constexpr double recent_time = 300;

  struct Lane {
    RunState run_state;
    Setup setup;
    KernelLayout layout;
    TipScan tip_scan;
    double seconds_per_step;  // 0 until it is known, and for an emulated kernel
    double race_seconds;

    const Scenario& scenario() const { return *run_state.scenario; }
    const KernelInfo& kernel() const { return find_kernel(setup.kernel); }
    double cells_per_second() const {
      return seconds_per_step > 0 ? static_cast<double>(scenario().n) * scenario().n / seconds_per_step : 0;
    }
  };

  std::vector<Lane> lanes;  // one, or two in a race
  double race_start = 0;

  bool running = false;
  bool full_speed = false;
  double pace = 0;
  bool blown_up = false;
  bool is_recorded_frame = false;
  double cell_updates = 0;  // since the session opened

  std::vector<double> checkpoint_times;
  std::size_t history_bytes = 0;
  std::size_t history_budget = 0;

  std::vector<Sample> recent_samples;
  std::vector<TipCount> tip_counts;

  const Lane& main() const { return lanes.front(); }
  bool racing() const { return lanes.size() > 1; }
};

}  // namespace rotor::cardiac
