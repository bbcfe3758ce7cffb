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

// Times a kernel on a turning spiral, after a warm-up and with no transfers. A stop cuts the samples short.
BenchResult run_benchmark(const BenchCase& what, const BenchEffort& effort = {}, const std::stop_token& stop = {});

std::string benchmark_csv(std::span<const BenchResult> results);

}  // namespace rotor::cardiac
