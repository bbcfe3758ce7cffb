#include "sim/check/live/accesses.hpp"

#include "sim/check/run/emulation.hpp"

namespace rotor::check {
namespace {

// A map of cells has no place for a wild address, or for a variable that is no field.
void keep_cells_only(cardiac::LaunchTrace& launch, int n) {
  const auto is_near = [&](const emulator::Access& access, int lane) {
    if (access.space == emulator::Space::shared) return access.addresses[lane] < emulator::max_shared_bytes;
    const auto array = launch.arrays.find(emulator::region_of(access.addresses[lane]));
    if (array == launch.arrays.end()) return false;
    const auto row =
        static_cast<std::int64_t>(access.addresses[lane] - array->second.second) / launch.value_bytes / launch.pitch;
    return std::abs(row - n / 2) < 2 * std::int64_t{n};
  };
  for (std::vector<emulator::LineStep>& warp : launch.trace.warps) {
    for (emulator::LineStep& step : warp) {
      for (emulator::TracedAccess& access : step.accesses) {
        emulator::for_each_lane(access.lanes, [&](int lane) {
          if (!is_near(access, lane)) access.lanes &= ~(emulator::LaneMask{1} << lane);
        });
      }
      std::erase_if(step.accesses, [](const emulator::TracedAccess& access) { return access.lanes == 0; });
    }
  }
}

}  // namespace

cardiac::AccessCounts count_accesses(const Version& version, BlockShape block, int n, const std::stop_token& stop) {
  const StepPlan plan = plan_step(version, block, n, random_scheme(version, n, n));
  Arrays arrays = starting_arrays(plan, n);
  emulator::Counter counter;
  Emulation(version, stop).step(plan, arrays, [&](const Call&, emulator::LaunchOptions& options) {
    options.observer = &counter;
  });
  return {counter.counts(), n};
}

std::vector<cardiac::LaunchTrace> trace_block(const Version& version, BlockShape block, int n, Cell cell,
                                              const std::optional<Site>& site, const std::stop_token& stop) {
  const StepPlan plan = plan_step(version, block, n, random_scheme(version, n, n));
  const Arrays arrays = starting_arrays(plan, n);
  Emulation emulation(version, stop);
  std::vector<cardiac::LaunchTrace> launches;
  for (const Call& call : plan.calls) {
    if (site && site->launch != call.launch) continue;
    const UserKernel& kernel = *version.launches[call.launch].kernel;
    const cardiac::KernelLayout layout = version.layout(block);
    const emulator::Index3 owner{std::min((cell.column - 1) / layout.width, call.shape.grid.x - 1),
                                 std::min((cell.row - 1) / layout.height, call.shape.grid.y - 1)};
    emulator::TraceRecorder recorder(site ? site->block : owner);
    try {
      emulation.launch(call, arrays, [&](const Call&, emulator::LaunchOptions& options) {
        options.observer = &recorder;
        options.only_block = recorder.trace().block;
      });
    } catch (const emulator::Fault&) {
      if (!site) throw;  // otherwise the trace leads up to the fault that is to be shown
    }
    cardiac::LaunchTrace& launch = launches.emplace_back(
        cardiac::LaunchTrace{kernel.name, kernel.code.file, recorder.trace(), layout, n + 2, bytes_of(plan.precision)});
    launch.layout.main_text = std::make_shared<const std::string>(version.program->text_of(kernel.code.file));
    for (const emulator::Buffer& buffer : emulation.memory().buffers()) {
      if (array_of(emulation.memory(), &buffer))
        launch.arrays[emulator::region_of(buffer.start)] = {buffer.name, buffer.start};
    }
    keep_cells_only(launch, n);
  }
  return launches;
}

}  // namespace rotor::check
