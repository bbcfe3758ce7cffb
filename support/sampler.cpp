#include "support/sampler.hpp"

#include <algorithm>
#include <numeric>

#include "support/stopwatch.hpp"

namespace rotor {

int warm_up(const TimedWork& work, double sample_seconds, int granule) {
  work(1);  // loads the kernels
  int repeats = granule;
  double seconds = work(repeats);
  while (seconds < sample_seconds / 4) seconds = work(repeats *= 4);
  return granule * std::max(1, static_cast<int>(std::ceil(repeats * sample_seconds / seconds / granule)));
}

Timing timing_of(std::vector<double> samples) {
  std::ranges::sort(samples);
  const int count = static_cast<int>(samples.size());
  const double median = std::midpoint(samples[(count - 1) / 2], samples[count / 2]);
  return {median, samples.front(), (samples.back() - samples.front()) / median, count};
}

std::vector<Timing> sample_in_turns(const std::vector<std::function<double()>>& candidates,
                                    const SampleLimits& limits) {
  std::vector<std::vector<double>> seconds(candidates.size());
  const Stopwatch clock;
  int rounds = 0;
  do {
    for (std::size_t i = 0; i < candidates.size(); ++i) seconds[i].push_back(candidates[i]());
  } while (++rounds < limits.count && clock.seconds() < limits.seconds && !limits.stop.stop_requested());

  std::vector<Timing> timings(seconds.size());
  std::ranges::transform(seconds, timings.begin(), timing_of);
  return timings;
}

}  // namespace rotor
