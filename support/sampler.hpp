#pragma once

#include <cmath>
#include <functional>
#include <stop_token>
#include <vector>

// Every timing that Rotor reports is taken here.
namespace rotor {

// Does the work so many times, and returns the seconds that it took.
using TimedWork = std::function<double(int repeats)>;

// Runs the work for longer and longer, until it can tell how many repeats fill a sample: a multiple of `granule`.
int warm_up(const TimedWork& work, double sample_seconds, int granule = 1);

struct SampleLimits {
  int count;
  double seconds = HUGE_VAL;  // no round begins after this; the first always does
  std::stop_token stop;
};

// Of the seconds of one sample.
struct Timing {
  double median;
  double best;
  double spread;  // the slowest minus the fastest, over the median
  int samples;
};

Timing timing_of(std::vector<double> samples);

// Each function takes one sample and returns its seconds. They take turns, so that a drifting clock treats all alike.
std::vector<Timing> sample_in_turns(const std::vector<std::function<double()>>& candidates, const SampleLimits& limits);

inline Timing sample(const std::function<double()>& candidate, const SampleLimits& limits) {
  return sample_in_turns({candidate}, limits).front();
}

}  // namespace rotor
