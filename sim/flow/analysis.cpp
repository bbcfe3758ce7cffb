#include "sim/flow/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace rotor::flow {
namespace {

double work_of(const Step& step) { return step.is_wait() ? 0 : step.end - step.start; }

// For each step, the most weight along a chain of steps that ends just before it.
template <class Weight>
auto heaviest_chains(const Trace& trace, Weight weight) {
  using Number = decltype(weight(Step{}));
  std::vector<Number> before;
  Number barrier = 0, heaviest = 0;
  for (const Step& step : trace.steps) {
    Number start = step.is_wait() ? heaviest : barrier;
    for (const int earlier : step.after) start = std::max(start, before[earlier] + weight(trace.steps[earlier]));
    before.push_back(start);
    heaviest = std::max(heaviest, start + weight(step));
    if (step.is_wait()) barrier = heaviest;
  }
  return before;
}

}  // namespace

double duration_of(const Trace& trace) {
  double end = 0;
  for (const Step& step : trace.steps) {
    end = std::max(end, step.end);
    for (const Copy& copy : step.copies) end = std::max(end, copy.end);
  }
  return end;
}

Traffic traffic_of(const Trace& trace) {
  Traffic traffic;
  std::vector<int> written_at(trace.data.size(), Step::nowhere);
  for (const Step& step : trace.steps) {
    for (const Copy& copy : step.copies) {
      const bool written = written_at[copy.data] != Step::nowhere;
      (step.is_wait() ? traffic.flushed : written ? traffic.passed_on : traffic.loaded) += trace.data[copy.data].bytes;
      ++traffic.copies;
    }
    if (step.is_wait()) continue;
    for (const auto [data, mode] : step.accesses) {
      if (mode != Mode::out && written_at[data] != Step::nowhere && written_at[data] != step.place)
        traffic.crossed += trace.data[data].bytes;
      if (mode != Mode::in) written_at[data] = step.place;
    }
  }
  return traffic;
}

std::vector<DataState> states_after(const Trace& trace, int steps) {
  std::vector<DataState> states;
  states.reserve(trace.data.size());
  for (const Datum& datum : trace.data)
    states.push_back({static_cast<int>(states.size()), {datum.home}, datum.first_values});
  for (int step = 0; step < steps; ++step) {
    for (const DataState& state : trace.steps[step].states) states[state.data] = state;
  }
  return states;
}

std::vector<int> levels_of(const Trace& trace) {
  return heaviest_chains(trace, [](const Step&) { return 1; });
}

double parallelism_of(const Trace& trace) {
  const std::vector<double> before = heaviest_chains(trace, work_of);
  double work = 0, chain = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    work += work_of(trace.steps[i]);
    chain = std::max(chain, before[i] + work_of(trace.steps[i]));
  }
  return chain > 0 ? work / chain : 1;
}

std::vector<int> critical_path_of(const Trace& trace) {
  const std::vector<double> before = heaviest_chains(trace, work_of);
  const auto finish = [&](int step) { return before[step] + work_of(trace.steps[step]); };
  std::vector<int> path, candidates(trace.steps.size());
  std::iota(candidates.begin(), candidates.end(), 0);
  while (!candidates.empty()) {
    const int step = std::ranges::max(candidates, {}, finish);
    if (!trace.steps[step].is_wait()) path.push_back(step);
    // It waited for its dependencies, and for every task before the last taskwait.
    candidates = trace.steps[step].after;
    int wait = step;
    while (wait > 0 && !trace.steps[wait].is_wait()) --wait;
    for (int earlier = 0; earlier < wait; ++earlier) candidates.push_back(earlier);
  }
  return path;
}

double idle_share_of(const Trace& trace, int place) {
  double busy = 0;
  for (const Step& step : trace.steps) busy += step.place == place ? work_of(step) : 0;
  const double duration = duration_of(trace);
  return duration > 0 ? std::max(1 - busy / duration, 0.0) : 0;
}

std::string describe_copies(const Trace& trace, const Step& step) {
  std::vector<Copy> copies = step.copies;
  std::ranges::sort(copies, {}, &Copy::data);
  std::string text;
  for (const Copy& copy : copies)
    text += fmt::format("{}{} to {}", text.empty() ? "" : ", ", trace.data[copy.data].name, trace.memories[copy.to]);
  return text.empty() ? "none" : text;
}

}  // namespace rotor::flow
