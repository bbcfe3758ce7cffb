#include <fmt/format.h>

#include "sim/emulator/run/block_runner.hpp"

namespace rotor::emulator {
namespace {

// How often a warp repeats a loop that may be waiting for another thread, before it lets the others run.
constexpr int polls_a_turn = 256;

}  // namespace

// Runs until the lanes part, leave or wait, or until they catch up with or overtake others of their warp.
template <bool Observed>
void BlockRunner::run_path(Warp& warp, Path path) {
  using Kind = Instruction::Kind;
  const Instruction* const code = launch_->kernel.code.data();
  const RegisterFile registers = warp.registers;
  const int others = warp.first_ready();
  LaneMask lanes = path.lanes;
  int next = path.next;

  while (next < others) {
    const Instruction& instruction = code[next];
    ++steps_;
    LaneMask active = lanes;
    if (instruction.guarded) {
      const LaneMask holds = functions_.true_lanes(registers[instruction.guard]);
      active &= instruction.guard_negated ? ~holds : holds;
    }
    if (instruction.kind == Kind::exchange && active != 0) [[unlikely]] {
      const LaneMask earlier = warp.take(next, Path::State::at_exchange);
      lanes |= earlier, active |= earlier;
      if ((named_lanes(instruction, registers, active) & warp.live & ~lanes) != 0) {
        warp.add({next, active, Path::State::at_exchange});
        return warp.add({next + 1, lanes & ~active});
      }
    }
    if constexpr (Observed) notify(instruction, warp, lanes, active);
    ++next;
    if (active == 0) continue;

    // Lanes that have left do not mind what their registers hold.
    const auto produce = [&](const auto& make) {
      Register& result = registers.result(instruction.results[0]);
      if (active == warp.live) return make(result);
      make(scratch_);
      functions_.copy_lanes(result, scratch_, active, instruction.results[0].wide);
    };
    const auto compute = [&](Register& result) { instruction.function(result, registers, instruction.sources.data()); };
    if (instruction.kind == Kind::compute) [[likely]] {
      produce(compute);
      continue;
    }

    switch (instruction.kind) {
      case Kind::compute:
      case Kind::compute_rounded:
        std::fesetround(instruction.rounding);
        produce(compute);
        std::fesetround(FE_TONEAREST);
        break;
      case Kind::special:
        produce([&](Register& result) { read_special(instruction, warp, result); });
        break;
      case Kind::active_mask:
        produce([&](Register& result) { functions_.fill(result, active, false); });
        break;
      case Kind::parameter: {
        std::uint64_t value = 0;
        std::memcpy(&value, &launch_->arguments[instruction.offset], sizeof value);
        value &= ~std::uint64_t{0} >> (64 - 8 * instruction.element_bytes);
        produce([&](Register& result) { functions_.fill(result, value, instruction.results[0].wide); });
        break;
      }
      case Kind::load:
      case Kind::store:
        instruction.kind == Kind::load ? load(instruction, warp, active) : store(instruction, warp, active);
        if constexpr (Observed) poison(instruction, warp, active & launch_->options.observer->lanes_to_poison());
        break;
      case Kind::atomic:
        atomic(instruction, warp, active);
        break;
      case Kind::exchange:
        exchange(instruction, registers, active);
        break;
      case Kind::barrier:
        warp.add({next - 1, active, Path::State::at_barrier});
        return warp.add({next, lanes & ~active});
      case Kind::branch: {
        if (instruction.target < next && !may_repeat(instruction, warp, active)) return;
        const bool yields = instruction.polls && ++warp.polls % polls_a_turn == 0;
        if (active == lanes && !yields) {
          next = instruction.target;
          break;
        }
        warp.add({instruction.target, active, yields ? Path::State::polling : Path::State::ready});
        return warp.add({next, lanes & ~active});
      }
      case Kind::exit:
        warp.live &= ~active;
        lanes &= ~active;
        if (lanes == 0) return;
        break;
      case Kind::trap:
      case Kind::failed_assert:
        fault(Fault::Kind::trap, warp, std::countr_zero(active), instruction.line,
              instruction.kind == Kind::trap ? "traps" : "fails an assertion");
    }
  }
  warp.add({next, lanes});
}

template void BlockRunner::run_path<false>(Warp& warp, Path path);
template void BlockRunner::run_path<true>(Warp& warp, Path path);

void BlockRunner::read_special(const Instruction& instruction, const Warp& warp, Register& result) const {
  const int which = int(instruction.special);
  if (instruction.special <= Special::thread_z) {
    std::memcpy(result.narrow, warp.thread_index[which].narrow, sizeof result.narrow);
    return;
  }
  const auto& [grid, block, shared_bytes] = launch_->shape;
  // In the order of Special. The clock counts the block's instructions.
  const std::int64_t values[] = {block.x, block.y, block.z, block_.x,    block_.y,     block_.z,
                                 grid.x,  grid.y,  grid.z,  warp.number, shared_bytes, steps_};
  functions_.fill(result, values[which - int(Special::block_dim_x)], instruction.results[0].wide);
}

bool BlockRunner::may_repeat(const Instruction& branch, const Warp& warp, LaneMask lanes) {
  if (steps_ > launch_->options.step_limit) {
    fault(Fault::Kind::step_limit, warp, std::countr_zero(lanes), branch.line,
          fmt::format("is still in this loop after the block's limit of {} instructions", launch_->options.step_limit));
  }
  abandoned_ = launch_->abandons(block_number_);
  return !abandoned_;
}

void BlockRunner::notify(const Instruction& instruction, const Warp& warp, LaneMask path, LaneMask active) const {
  using Kind = Instruction::Kind;
  if (!instruction.observed) return;
  const LaneMask waiting = warp.lanes_in(Path::State::at_barrier) | warp.lanes_in(Path::State::at_exchange);
  const WarpEvent event{
      .warp = warp.number,
      .line = instruction.line,
      .lanes = {.active = active, .idle = warp.live & ~active & ~waiting, .waiting = waiting, .exited = ~warp.live},
      .path = path,
      .is_barrier = instruction.kind == Kind::barrier,
      .syncs_lanes = instruction.kind == Kind::exchange};
  if (active != 0 && instruction.kind >= Kind::load && instruction.kind <= Kind::atomic) {
    notify_access(instruction, warp, event);
  } else {
    launch_->options.observer->instruction(event);
  }
}

}  // namespace rotor::emulator
