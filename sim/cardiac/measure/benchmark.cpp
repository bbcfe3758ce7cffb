#include "sim/cardiac/measure/benchmark.hpp"

#include <fmt/format.h>

#include <climits>
#include <numeric>

#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/kernels/assignment/switches.hpp"
#include "sim/cardiac/kernels/cpu_options.hpp"
#include "support/csv.hpp"
#include "support/sampler.hpp"

namespace rotor::cardiac {
namespace {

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

std::string BenchResult::shape() const { return kernel().shape != nullptr ? kernel().shape->name_in(what.setup) : "-"; }

const Checkpoint& turning_spiral() {
  static const Checkpoint spiral = [] {
    Simulation simulation(load_scenario("stable"), Setup{"cpu"}.with(threads_option, 1));
    simulation.advance(LLONG_MAX, 150);
    return simulation.checkpoint(host_backend());
  }();
  return spiral;
}

Benchmark::Benchmark(const BenchCase& what, double sample_seconds) : simulation_(turning_spiral(), what.setup) {
  require_speed(simulation_.kernel());
  simulation_.set_grid_size(what.n);
  if (what.scars) scatter_scars(simulation_);
  steps_ =
      warm_up([this](int steps) { return seconds_for(steps); }, sample_seconds, simulation_.layout().steps_per_pass);
}

double Benchmark::seconds_for(int steps) {
  return simulation_.tissue().backend().seconds_of([&] { simulation_.advance(steps); });
}

BenchResult run_benchmark(const BenchCase& what, const BenchEffort& effort, const std::stop_token& stop) {
  Benchmark benchmark(what, effort.sample_seconds);
  const Timing timing =
      sample([&] { return benchmark.sample_seconds_per_step(); }, {.count = effort.samples, .stop = stop});
  const Simulation& simulation = benchmark.simulation();
  return {{simulation.setup(), what.n, what.scars},
          benchmark.steps_per_sample(),
          timing.median,
          timing.spread,
          simulation.layout().values_moved * bytes_of(what.setup.precision),
          simulation.tissue().bytes()};
}

std::string benchmark_csv(std::span<const BenchResult> results) {
  std::string csv =
      "kernel,precision,n,block,threads,scars,seconds_per_step,spread,cells_per_second,bytes_per_update,hardware,"
      "ghosts,copy\n";
  for (const BenchResult& result : results) {
    const Setup& setup = result.what.setup;
    csv +=
        fmt::format("{},{},{},{},{},{},{:.6g},{:.4f},{:.6g},{:.3f},{},{},{}\n", setup.kernel, name_of(setup.precision),
                    result.what.n, result.shape() == "-" ? "" : result.shape(), threads_used(setup), result.what.scars,
                    result.seconds_per_step, result.spread, result.cells_per_second(), result.bytes_per_update,
                    csv_text(result.kernel().backend->hardware()), ghosts_of(setup), copies_to_host(setup));
  }
  return csv;
}

}  // namespace rotor::cardiac
