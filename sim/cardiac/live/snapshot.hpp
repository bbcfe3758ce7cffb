#pragma once

#include <string>
#include <vector>

#include "sim/cardiac/live/beats.hpp"
#include "sim/cardiac/live/last_good_model.hpp"
#include "sim/cardiac/live/layer.hpp"
#include "sim/cardiac/live/space_time.hpp"

namespace rotor::cardiac {

// All that the window may know about the session at one instant.
struct Snapshot {
  struct Lane {
    RunState run_state;
    Setup setup;
    KernelLayout layout;
    TipScan tip_scan;
    double seconds_per_step;  // 0 until it is known, and for an emulated kernel
    double race_seconds;
    long long cells;  // within the tissue's shape

    const Scenario& scenario() const { return *run_state.scenario; }
    const KernelInfo& kernel() const { return kernel_for(scenario(), setup); }
    double cells_per_second() const { return seconds_per_step > 0 ? static_cast<double>(cells) / seconds_per_step : 0; }
  };

  std::vector<Lane> lanes;  // one, or two in a race
  double race_start = 0;

  bool running = false;
  bool full_speed = false;
  double pace = 0;
  std::optional<double> stop_at;
  bool is_hurrying = false;
  bool is_edited = false;
  int loaded_n = 0;
  bool blown_up = false;
  bool is_recorded_frame = false;
  double cell_updates = 0;  // since the session opened

  std::vector<double> checkpoint_times;
  std::size_t history_bytes = 0;
  std::size_t history_budget = 0;

  std::vector<Sample> recent_samples;
  std::vector<TipCount> tip_counts;

  Layer layer;  // of the picture, which holds shares of this span unless it is the potential
  Span layer_span;
  // Since the last snapshot.
  std::vector<BlowUpReport> blow_ups;
  std::vector<std::string> notes;

  // Only while the session is asked for them.
  bool analysing = false;
  std::array<std::vector<Beat>, max_probes> beats;
  SpaceTimePlot space_time;

  const Lane& main() const { return lanes.front(); }
  bool racing() const { return lanes.size() > 1; }
};

}  // namespace rotor::cardiac
