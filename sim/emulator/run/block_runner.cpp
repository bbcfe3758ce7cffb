// Gives a block's warps their turns, and opens its barriers.
#include "sim/emulator/run/block_runner.hpp"

#include <fmt/format.h>

namespace rotor::emulator {
namespace {

std::string format_index(Index3 index, Dim3 size) {
  return size.z > 1 ? fmt::format("({}, {}, {})", index.x, index.y, index.z)
                    : fmt::format("({}, {})", index.x, index.y);
}

}  // namespace

void BlockRunner::prepare(Launch& launch) {
  launch_ = &launch;
  const Kernel& kernel = launch.kernel;
  const Dim3 block = launch.shape.block;
  if (block != numbered_for_) {
    warps_.assign((block.count() + warp_size - 1) / warp_size, {});
    for (int thread = 0; thread < block.count(); ++thread) {
      Warp& warp = warps_[thread / warp_size];
      const int lane = thread % warp_size;
      const Index3 index = block.index_of(thread);
      warp.number = thread / warp_size;
      warp.threads |= LaneMask{1} << lane;
      warp.thread_index[0].set(lane, index.x);
      warp.thread_index[1].set(lane, index.y);
      warp.thread_index[2].set(lane, index.z);
    }
    numbered_for_ = block;
  }

  // Warps that run to their end one after another can all use the same registers.
  const std::size_t files = kernel.warps_interleave ? warps_.size() : 1;
  registers_.resize(std::max(registers_.size(), files * kernel.registers));
  shared_.resize(kernel.static_shared_bytes + launch.shape.shared_bytes);
  local_.resize(warps_.size() * warp_size * kernel.local_bytes);
  for (Warp& warp : warps_) {
    Register* const own = registers_.data() + warp.number % files * kernel.registers;
    warp.registers = {{kernel.constants.data(), own}, own};
    warp.local = local_.data() + kernel.local_bytes * warp_size * warp.number;
  }
}

void BlockRunner::run(std::int64_t block) {
  block_number_ = block;
  block_ = launch_->shape.grid.index_of(block);
  steps_ = 0;
  abandoned_ = false;
  std::ranges::fill(shared_, launch_->options.unwritten);
  std::ranges::fill(local_, launch_->options.unwritten);
  for (Warp& warp : warps_) {
    warp.live = warp.threads;
    warp.polls = 0;
    warp.paths.assign(1, {.lanes = warp.threads});
  }
  if (launch_->options.observer != nullptr) launch_->options.observer->begin_block(block_);

  for (;;) {
    bool any_live = false, any_polling = false;
    for (Warp& warp : warps_) {
      run_warp(warp);
      if (abandoned_) return;
      any_live |= warp.live != 0;
      any_polling |= warp.lanes_in(Path::State::polling) != 0;
    }
    if (!any_live) return;
    if (!any_polling) open_barrier();
  }
}

// Until every lane has left, is at the barrier or is polling.
void BlockRunner::run_warp(Warp& warp) {
  warp.release(Path::State::polling, 0);
  do {
    for (int next = warp.first_ready(); next != Warp::nowhere && !abandoned_; next = warp.first_ready()) {
      const Path path{next, warp.take(next, Path::State::ready)};
      launch_->options.observer != nullptr ? run_path<true>(warp, path) : run_path<false>(warp, path);
    }
  } while (!abandoned_ && resume_exchanges(warp));
}

// Lanes that were waited for may have left since, or have met another __syncwarp.
bool BlockRunner::resume_exchanges(Warp& warp) const {
  const std::vector<Instruction>& code = launch_->kernel.code;
  const Path* stuck = nullptr;
  bool all_only_sync = true;
  LaneMask awaited = 0;
  for (const Path& path : warp.paths) {
    if (path.state != Path::State::at_exchange) continue;
    const LaneMask named = named_lanes(code[path.next], warp.registers, path.lanes) & warp.live;
    if ((named & ~path.lanes) == 0) {
      warp.release(Path::State::at_exchange, 0);
      return true;
    }
    stuck = &path;
    awaited |= named;
    all_only_sync &= code[path.next].exchange == Exchange::sync;
  }
  if (stuck == nullptr || warp.lanes_in(Path::State::polling) != 0) return false;
  if (!all_only_sync || (awaited & ~warp.lanes_in(Path::State::at_exchange)) != 0) {
    fault(Fault::Kind::deadlock, warp, std::countr_zero(stuck->lanes), code[stuck->next].line,
          "waits for lanes that its mask names, but that never come to this line");
  }
  warp.release(Path::State::at_exchange, 1);
  return true;
}

void BlockRunner::open_barrier() {
  const std::vector<Instruction>& code = launch_->kernel.code;
  int arrived = 0, votes = 0;
  for (const Warp& warp : warps_) {
    for (const Path& path : warp.paths) {
      arrived += std::popcount(path.lanes);
      if (code[path.next].barrier_result == BarrierResult::none) continue;
      votes += std::popcount(path.lanes & functions_.true_lanes(warp.registers[code[path.next].sources[0]]));
    }
  }
  for (Warp& warp : warps_) {
    for (const Path& path : warp.paths) {
      const Instruction& barrier = code[path.next];
      if (barrier.barrier_result == BarrierResult::none) continue;
      const int least = barrier.barrier_result == BarrierResult::all ? arrived : 1;
      const int result = barrier.barrier_result == BarrierResult::count ? votes : int(votes >= least);
      for_each_lane(path.lanes, [&](int lane) { warp.registers.result(barrier.results[0]).set(lane, result); });
    }
    warp.release(Path::State::at_barrier, 1);
  }
  if (launch_->options.observer != nullptr) launch_->options.observer->barrier_opens();
}

void BlockRunner::fault(Fault::Kind kind, const Warp& warp, int lane, int line, std::string_view what) const {
  const LaunchShape& shape = launch_->shape;
  const Index3 thread = shape.block.index_of(warp.number * warp_size + lane);
  throw Fault(fmt::format("{}:{}: thread {} of block {} {}", launch_->kernel.file, line,
                          format_index(thread, shape.block), format_index(block_, shape.grid), what),
              kind, line, block_, thread);
}

}  // namespace rotor::emulator
