#include "sim/flow/heart/prediction.hpp"

#include <algorithm>
#include <stdexcept>

namespace rotor::flow {
namespace {

double median(std::vector<double> values) {
  if (values.empty()) throw std::runtime_error("the trace holds nothing to predict from");
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace

double link_seconds_per_byte(const Trace& with_cpu_strip) {
  const Trace& trace = with_cpu_strip;
  std::vector<bool> written(trace.data.size());
  std::vector<double> times;
  for (const Step& step : trace.steps) {
    if (step.is_wait()) continue;
    for (const Copy& copy : step.copies) {
      if (!written[copy.data] || (copy.from != host_memory && copy.to != host_memory)) continue;
      times.push_back((copy.end - copy.start) / static_cast<double>(trace.data[copy.data].bytes));
    }
    for (const auto [data, mode] : step.accesses) written[data] = written[data] || mode != Mode::in;
  }
  return median(times);
}

Prediction predict(const Trace& in_turns, double link_seconds_per_byte) {
  const Trace& trace = in_turns;
  const int strips = static_cast<int>(trace.figures.at("strips"));
  std::vector<int> writer(trace.data.size(), -1);  // the strip
  std::vector<double> times;
  std::size_t halo_bytes = 0;
  for (const Step& step : trace.steps) {
    if (step.is_wait()) continue;
    const int strip = static_cast<int>(times.size()) % strips;
    times.push_back(step.end - step.start);
    std::size_t taken = 0;
    for (const auto [data, mode] : step.accesses) {
      if (mode != Mode::in) writer[data] = strip;
      if (writer[data] >= 0 && writer[data] != strip) taken += trace.data[data].bytes;
    }
    halo_bytes = std::max(halo_bytes, taken);
  }
  const double task_seconds = median(times), halo_seconds = 2 * static_cast<double>(halo_bytes) * link_seconds_per_byte;
  const double n = trace.figures.at("n");
  return {strips, task_seconds, halo_bytes, halo_seconds,
          n * n * trace.figures.at("steps_per_pass") / (task_seconds + halo_seconds)};
}

}  // namespace rotor::flow
