#include "sim/flow/modules/stf/recorder.hpp"

#include <algorithm>
#include <cmath>

namespace rotor::flow {

Recorder::Recorder(const Devices& devices)
    : trace{.memories = devices.machine.memories, .places = devices.machine.places} {
  for (int gpu = 0; gpu < devices.gpus; ++gpu) {
    const OnGpu on(gpu);
    origins_.emplace_back().record(cudaStreamPerThread);
  }
  for (const gpu::Event& origin : origins_) origin.wait();
}

void Recorder::begin(int copy, int gpu, cudaStream_t stream) {
  const OnGpu on(gpu);
  intervals_.push_back({static_cast<int>(trace.steps.size()) - 1, copy, gpu, {}, {}});
  intervals_.back().start.record(stream);
}

void Recorder::begin_task(int gpu, cudaStream_t stream) { begin(no_copy, gpu, stream); }

void Recorder::begin_copy(int data, int from, int to, int gpu, cudaStream_t stream) {
  std::vector<Copy>& copies = trace.steps.back().copies;
  copies.push_back({data, from, to});
  begin(static_cast<int>(copies.size()) - 1, gpu, stream);
}

void Recorder::end(cudaStream_t stream) { intervals_.back().end.record(stream); }

Trace Recorder::finish() {
  double first = HUGE_VAL;
  for (const Interval& interval : intervals_)
    first = std::min(first, interval.start.seconds_since(origins_[interval.gpu]));
  for (const Interval& interval : intervals_) {
    // Events are good to half a microsecond.
    const auto time = [&](const gpu::Event& event) {
      return std::round((event.seconds_since(origins_[interval.gpu]) - first) * 1e7) / 1e7;
    };
    Step& step = trace.steps[interval.step];
    (interval.copy == no_copy ? step.start : step.copies[interval.copy].start) = time(interval.start);
    (interval.copy == no_copy ? step.end : step.copies[interval.copy].end) = time(interval.end);
  }
  // A taskwait is over when all before it, and its own copies, are.
  double latest = 0;
  for (Step& step : trace.steps) {
    if (step.is_wait()) step.start = latest;
    for (const Copy& copy : step.copies) latest = std::max(latest, copy.end);
    latest = std::max(latest, step.end);
    if (step.is_wait()) step.end = latest;
  }
  return std::move(trace);
}

}  // namespace rotor::flow
