#pragma once

#include <span>

#include "sim/flow/ranks/geometry.hpp"
#include "sim/flow/trace.hpp"

namespace rotor::flow {

// When one rank did each part of its last few passes.
struct RankTimes {
  enum Phase { send, inside, wait, rim, phases };
  static constexpr int passes = 4;

  struct Interval {
    double start, end;
    int line;  // of ranks.inl
  };
  using Pass = std::array<Interval, phases>;

  std::array<Pass, passes> recent;  // pass p is entry p % passes
  long long passes_taken;
};

struct HaloLayout {
  Geometry geometry;
  int depth;  // 0 if no halos were sent
  int bytes_per_value;
};

inline constexpr int max_ranks_in_timeline = 16;

// A place and a memory for each of the first ranks, a task for each phase, and a copy for each message. The caller says
// what it ran on.
Trace timeline_of(std::span<const RankTimes> ranks, const HaloLayout& halos);

}  // namespace rotor::flow
