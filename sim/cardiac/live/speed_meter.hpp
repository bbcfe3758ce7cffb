#pragma once

#include <optional>

#include "sim/cardiac/measure/benchmark.hpp"
#include "support/stopwatch.hpp"

namespace rotor::cardiac {

// A running kernel's speed, as a benchmark would find it. At a pace the run's own bursts are mostly launch overhead,
// and meet the drawing of each frame, so the meter then times the same kernel now and again on a tissue of its own.
class SpeedMeter {
 public:
  // Counts it as a sample if it was as long as one, and taken at full speed.
  void offer_burst(double seconds, long long steps, int steps_per_pass, bool at_full_speed);
  // Takes a sample of its own if the run has given none lately. That costs at most a thirtieth of the time.
  void sample_if_due(const Simulation& run);

  // The median of the latest samples, renewed four times a second; 0 until there is one.
  double seconds_per_step() const { return median_; }

 private:
  void add(double seconds_per_step);

  std::vector<double> samples_;
  double median_ = 0;
  Stopwatch since_median_;
  Stopwatch since_sample_;
  double sampling_seconds_ = 0;
  std::optional<Benchmark> benchmark_;
  // Any burst must do where there is no room for a second tissue, or the model is not the benchmark's.
  bool own_bursts_only_ = false;
};

}  // namespace rotor::cardiac
