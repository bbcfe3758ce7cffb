#include "sim/cardiac/measure/accesses.hpp"

#include <deque>

#include "sim/cardiac/kernels/assignment/emulated.hpp"
#include "sim/cardiac/kernels/kernel_table.hpp"
#include "sim/cardiac/model/scenario.hpp"

namespace rotor::cardiac {
namespace {

// No branch in these kernels depends on the fields, so the tissue may be at rest.
class WatchedPass {
 public:
  WatchedPass(const Setup& setup, int n, const EmulatedLauncher::Watcher& watcher)
      : stepper_(make_watched(version_of(setup), setup, watcher)), tissue_(tissue_of(setup, n)) {}

  const Tissue& tissue() const { return tissue_; }
  KernelLayout layout() const { return stepper_->layout(tissue_); }
  void run() { stepper_->advance(tissue_, Scheme({}, 1.0 / tissue_.n()), layout().steps_per_pass, 0); }

 private:
  static Version version_of(const Setup& setup) {
    const KernelInfo& kernel = require_kernel(emulated_name(setup.kernel), setup.precision);
    return Version(std::ranges::find(version_names, kernel.emulates) - version_names.begin());
  }

  static Tissue tissue_of(const Setup& setup, int n) {
    Tissue::check_fits(n, setup.precision, host_backend());
    return {n, setup.precision, host_backend()};
  }

  std::unique_ptr<Stepper> stepper_;
  Tissue tissue_;
};

}  // namespace

std::optional<AccessCounts> count_accesses(const Setup& setup, int n, const std::stop_token& stop) {
  emulator::Counter counter;
  WatchedPass pass(setup, n,
                   [&](const auto&...) { return emulator::LaunchOptions{.observer = &counter, .stop = stop}; });
  pass.run();
  if (stop.stop_requested()) return {};
  return AccessCounts{counter.counts(), n, pass.layout().steps_per_pass};
}

CellAccess LaunchTrace::cell_of(const emulator::Access& access, int lane) const {
  const emulator::Address address = access.addresses[lane];
  if (access.space == emulator::Space::shared) {
    const int place = int(address) / value_bytes % int(layout.area_with_halo()), row = layout.width + 2 * layout.halo_x;
    return {"tile", trace.block.x * layout.width - layout.halo_x + place % row,
            trace.block.y * layout.height - layout.halo_y + place / row};
  }
  const auto& [name, first_ghost] = arrays.at(emulator::region_of(address));
  const auto index = std::int64_t(address - first_ghost) / value_bytes;
  return {name, int(index % pitch) - 1, int(index / pitch) - 1};
}

std::vector<LaunchTrace> trace_block(const Setup& setup, int n, int cell_x, int cell_y) {
  if (std::min(cell_x, cell_y) < 0 || std::max(cell_x, cell_y) >= n) {
    refuse("a grid of {0} x {0} has no cell ({1}, {2})", n, cell_x, cell_y);
  }
  std::vector<LaunchTrace> launches;
  std::deque<emulator::TraceRecorder> recorders;
  LaunchTrace common{.value_bytes = bytes_of(setup.precision)};
  emulator::Address first_ghost = 0;

  WatchedPass pass(
      setup, n,
      [&](const emulator::Kernel& kernel, const emulator::LaunchShape& shape, const emulator::Memory& memory) {
        LaunchTrace& launch = launches.emplace_back(common);
        launch.kernel = kernel.name;
        launch.source = kernel.file;
        for (const emulator::Buffer& buffer : memory.buffers()) {
          launch.arrays[emulator::region_of(buffer.start)] = {buffer.name, buffer.start + first_ghost};
        }
        const emulator::Index3 block =
            kernel.file == common.layout.sources.front()
                ? emulator::Index3{cell_x / common.layout.width, cell_y / common.layout.height}
                : emulator::Index3{cell_x / shape.block.x};
        return emulator::LaunchOptions{.observer = &recorders.emplace_back(block), .only_block = block};
      });
  common.layout = pass.layout();
  common.pitch = pass.tissue().grid<float>().pitch;
  first_ghost = emulator::Address(pass.tissue().origin_offset() - common.pitch - 1) * common.value_bytes;
  pass.run();
  for (std::size_t i = 0; i < launches.size(); ++i) launches[i].trace = recorders[i].trace();
  return launches;
}

}  // namespace rotor::cardiac
