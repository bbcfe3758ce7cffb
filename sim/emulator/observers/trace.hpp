#pragma once

#include <vector>

#include "sim/emulator/observer.hpp"
#include "sim/emulator/observers/access_cost.hpp"

namespace rotor::emulator {

inline constexpr std::size_t max_trace_entries = 100'000;

struct TracedAccess : Access {
  int sectors = 0;    // in global memory
  SharedCost shared;  // in shared memory
};

// What a warp does on one source line with one set of lanes, before it goes on to another.
struct LineStep {
  int line = 0;
  int barriers_passed = 0;  // steps of different warps with the same number may happen in any order
  int instructions = 0;
  LaneStates lanes;  // a lane is active if it comes to the line, even where a predicate then holds it back
  bool ends_at_barrier = false;
  std::vector<TracedAccess> accesses;  // to global and shared memory
};

struct BlockTrace {
  Index3 block;
  LaunchShape shape;
  std::vector<std::vector<LineStep>> warps;
  bool truncated = false;  // at max_trace_entries steps and accesses
};

// Records one block of the last launch that it watches.
class TraceRecorder final : public Observer {
 public:
  explicit TraceRecorder(Index3 block) { trace_.block = block; }

  const BlockTrace& trace() const { return trace_; }

  void begin_launch(const Kernel& kernel, const LaunchShape& shape) override;
  void begin_block(Index3 block) override;
  void instruction(const WarpEvent& event) override;
  void barrier_opens() override { ++barriers_passed_; }

 private:
  BlockTrace trace_;
  bool recording_ = false;
  int barriers_passed_ = 0;
  std::size_t entries_ = 0;
};

}  // namespace rotor::emulator
