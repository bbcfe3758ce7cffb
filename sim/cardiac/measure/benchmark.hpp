#pragma once

#include <span>
#include <stop_token>
#include <string>

#include "sim/cardiac/simulation/simulation.hpp"

namespace rotor::cardiac {

struct BenchCase {
  Setup setup;
  int n;
  bool scars = false;
};

struct BenchEffort {
  int samples = 7;
  double sample_seconds = 0.04;
};

struct BenchResult {
  BenchCase what;
  int steps_per_sample;
  double seconds_per_step;  // the median
  double spread;            // slowest sample minus fastest, over the median
  double bytes_per_update;  // that the kernel really loads and stores
  std::size_t memory_bytes;

  double cells_per_second() const { return static_cast<double>(what.n) * what.n / seconds_per_step; }
  const KernelInfo& kernel() const { return find_kernel(what.setup.kernel); }
  // "64x4", "1280Bx8", or "-" for a kernel that has nothing to choose.
  std::string shape() const;
};

// What a rate in cell updates a second comes to, counted as cardiacsim does.
inline double gigaflops(double cells_per_second) { return cells_per_second * flops_per_update * 1e-9; }
inline double gigabytes_per_second(double cells_per_second, Precision precision) {
  return cells_per_second * values_per_update * bytes_of(precision) * 1e-9;
}

// Whatever the window times, it times in samples of this length, so that its figures agree. Most such samples fall
// between two frames, which would otherwise take the GPU away for a part of each.
inline constexpr double window_sample_seconds = 0.004;

// Waves cover the whole of this tissue and never die, so no kernel gains from cells at rest.
const Checkpoint& turning_spiral();

// A kernel on the turning spiral, warmed up and ready to be timed with no transfers.
class Benchmark {
 public:
  Benchmark(const BenchCase& what, double sample_seconds);

  const Simulation& simulation() const { return simulation_; }
  int steps_per_sample() const { return steps_; }
  double sample_seconds_per_step() { return seconds_for(steps_) / steps_; }

 private:
  double seconds_for(int steps);

  Simulation simulation_;
  int steps_;
};

// A stop cuts the samples short.
BenchResult run_benchmark(const BenchCase& what, const BenchEffort& effort = {}, const std::stop_token& stop = {});

std::string benchmark_csv(std::span<const BenchResult> results);

}  // namespace rotor::cardiac
