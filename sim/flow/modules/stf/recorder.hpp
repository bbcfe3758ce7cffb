#pragma once

#include <deque>

#include "sim/flow/modules/stf/devices.hpp"
#include "sim/gpu/stream.hpp"

namespace rotor::flow {

// Builds a trace while a program is submitted. Its times come from CUDA events around each task and each copy.
class Recorder {
 public:
  explicit Recorder(const Devices& devices);

  Trace trace;

  // Both belong to the newest step. Call each before the work is queued on the stream, and end() after.
  void begin_task(int gpu, cudaStream_t stream);
  void begin_copy(int data, int from, int to, int gpu, cudaStream_t stream);
  void end(cudaStream_t stream);

  // When all work is done.
  Trace finish();

 private:
  static constexpr int no_copy = -1;

  struct Interval {
    int step;
    int copy;
    int gpu;
    gpu::Event start;
    gpu::Event end;
  };

  void begin(int copy, int gpu, cudaStream_t stream);

  std::vector<gpu::Event> origins_;  // one a GPU, since their clocks cannot be compared
  std::deque<Interval> intervals_;
};

}  // namespace rotor::flow
