#include "sim/emulator/observers/trace.hpp"

namespace rotor::emulator {

void TraceRecorder::begin_launch(const Kernel& /*kernel*/, const LaunchShape& shape) {
  trace_ = {.block = trace_.block, .shape = shape};
  trace_.warps.resize((shape.block.count() + warp_size - 1) / warp_size);
  entries_ = 0;
}

void TraceRecorder::begin_block(Index3 block) {
  recording_ = block == trace_.block;
  barriers_passed_ = 0;
}

void TraceRecorder::instruction(const WarpEvent& event) {
  if (!recording_) return;
  if (entries_ >= max_trace_entries) {
    trace_.truncated = true;
    return;
  }

  std::vector<LineStep>& steps = trace_.warps[event.warp];
  LaneStates lanes = event.lanes;
  lanes.active = event.path;
  lanes.idle &= ~event.path;
  if (steps.empty() || steps.back().line != event.line || steps.back().lanes != lanes || steps.back().ends_at_barrier) {
    steps.push_back({.line = event.line, .barriers_passed = barriers_passed_, .lanes = lanes});
    ++entries_;
  }
  LineStep& step = steps.back();
  ++step.instructions;
  step.ends_at_barrier = event.is_barrier;

  const Access* const access = event.access;
  if (access == nullptr || (access->space != Space::global && access->space != Space::shared)) return;
  const bool global = access->space == Space::global;
  step.accesses.push_back({*access, global ? count_sectors(*access) : 0, global ? SharedCost{} : shared_cost(*access)});
  ++entries_;
}

}  // namespace rotor::emulator
