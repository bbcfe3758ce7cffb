#pragma once

#include "sim/flow/heart/split.hpp"
#include "sim/flow/trace.hpp"

namespace rotor::flow {

struct HeartSettings {
  int n = 8192;
  cardiac::Precision precision = cardiac::Precision::f32;
  Split split;
  bool scars = false;
  int passes = 4;  // in the trace

  static constexpr double usual_cpu_share = 0.01;
  static constexpr int max_passes = 50;
  bool operator==(const HeartSettings&) const = default;
};

void check(const HeartSettings& settings);

// Records a few passes over a turning spiral. Then it times the strips and the unsplit v5 over many more, in samples of
// about this length, and compares the two tissues.
Trace run_heart(const HeartSettings& settings, double sample_seconds = 0.05);

}  // namespace rotor::flow
