#pragma once

#include "sim/flow/heart/split.hpp"
#include "sim/flow/threads.hpp"

namespace rotor::flow {

struct HeartSettings {
  int n = 8192;
  cardiac::Precision precision = cardiac::Precision::f32;
  Split split;
  bool scars = false;
  int passes = 4;  // in the trace
  Threads threads;

  static constexpr int usual_n_on_threads = 2048;
  static constexpr std::array clauses{"strip.out", "strip.in"};
  static constexpr double usual_cpu_share = 0.01;
  static constexpr int max_passes = 50;
  bool operator==(const HeartSettings&) const = default;
};

void check(const HeartSettings& settings);

// Records a few passes over a turning spiral. Then it times the strips and the unsplit v5 over many more, in samples of
// about this length, and compares the two tissues.
Trace run_heart(const HeartSettings& settings, double sample_seconds = 0.05);
// The same passes on threads, compared with the unsplit cpu kernel.
Trace run_heart_on_threads(const HeartSettings& settings);

}  // namespace rotor::flow
