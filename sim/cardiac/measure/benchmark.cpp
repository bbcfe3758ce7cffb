#include "sim/cardiac/measure/benchmark.hpp"

#include <fmt/format.h>

#include <climits>
#include <numeric>

#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/work_timer.hpp"
#include "sim/gpu/device.hpp"
#include "support/csv.hpp"
#include "support/host.hpp"

namespace rotor::cardiac {
namespace {

// Waves cover the whole of this tissue and never die, so no kernel gains from cells at rest.
const Checkpoint& turning_spiral() {
  static const Checkpoint spiral = [] {
    Simulation simulation(load_scenario("stable"), {.kernel = "cpu", .threads = 1});
    simulation.advance(LLONG_MAX, 150);
    return simulation.checkpoint(Place::host);
  }();
  return spiral;
}

// Every strip and tile meets some.
void scatter_scars(Simulation& simulation) {
  constexpr int a_side = 6;
  for (int row = 0; row < a_side; ++row) {
    for (int column = 0; column < a_side; ++column) {
      simulation.paint_scar({Shape::disc({(column + 0.25 + 0.5 * (row % 2)) / a_side, (row + 0.5) / a_side}, 0.02)});
    }
  }
}

}  // namespace

std::string BenchResult::shape() const {
  switch (find_kernel(what.setup.kernel).tuning) {
    case KernelInfo::Tuning::block:
      return name_of(what.setup.block);
    case KernelInfo::Tuning::cache_strip:
      return fmt::format("{}Bx{}", what.setup.strip.bytes, what.setup.strip.depth);
    default:
      return "-";
  }
}

BenchResult run_benchmark(const BenchCase& what, const BenchEffort& effort, const std::stop_token& stop) {
  Simulation simulation(turning_spiral(), what.setup);
  simulation.set_grid_size(what.n);
  if (what.scars) scatter_scars(simulation);
  const KernelLayout layout = simulation.layout();

  WorkTimer timer;
  const auto seconds_for = [&](int steps) {
    timer.start(simulation.tissue().place());
    simulation.advance(steps);
    timer.stop();
    return timer.seconds();
  };

  // The warm-up grows until it is long enough to tell how many whole passes fill a sample.
  const int pass = layout.steps_per_pass;
  int steps = pass;
  seconds_for(1);
  double seconds = seconds_for(steps);
  while (seconds < effort.sample_seconds / 4) seconds = seconds_for(steps *= 4);
  steps = round_up(std::max(1, static_cast<int>(steps * effort.sample_seconds / seconds)), pass);

  std::vector<double> samples;
  do {
    samples.push_back(seconds_for(steps) / steps);
  } while (std::ssize(samples) < effort.samples && !stop.stop_requested());
  std::ranges::sort(samples);
  const double median = std::midpoint(samples[(samples.size() - 1) / 2], samples[samples.size() / 2]);
  return {{simulation.setup(), what.n, what.scars},
          steps,
          median,
          (samples.back() - samples.front()) / median,
          layout.values_moved * bytes_of(what.setup.precision),
          simulation.tissue().bytes()};
}

std::string hardware_name(Place place) { return place == Place::gpu ? gpu::device().name : processor_name(); }

std::string benchmark_csv(std::span<const BenchResult> results) {
  std::string csv =
      "kernel,precision,n,block,threads,scars,seconds_per_step,spread,cells_per_second,bytes_per_update,hardware\n";
  for (const BenchResult& result : results) {
    const Setup& setup = result.what.setup;
    csv += fmt::format("{},{},{},{},{},{},{:.6g},{:.4f},{:.6g},{:.3f},{}\n", setup.kernel, name_of(setup.precision),
                       result.what.n, result.shape() == "-" ? "" : result.shape(), threads_used(setup),
                       result.what.scars, result.seconds_per_step, result.spread, result.cells_per_second(),
                       result.bytes_per_update, csv_text(hardware_name(find_kernel(setup.kernel).place)));
  }
  return csv;
}

}  // namespace rotor::cardiac
