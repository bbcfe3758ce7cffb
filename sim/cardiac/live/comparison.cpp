#include "sim/cardiac/live/comparison.hpp"

#include "sim/cardiac/kernels/cpu_options.hpp"
#include "support/host.hpp"

namespace rotor::cardiac {
namespace {

int grid_size_for(const Setup& fastest) {
  constexpr double time_units_a_second = 120;                  // over four turns of the spiral
  constexpr int granule = 64, smallest = 256, largest = 2816;  // beyond that f32 is too coarse for the time step
  const RunState& spiral = turning_spiral().run_state;
  int n = 512;
  for (int round = 0; round < 3; ++round) {
    const double step_seconds =
        run_benchmark({fastest, n}, {.samples = 3, .sample_seconds = window_sample_seconds}).seconds_per_step;
    const double speed = Scheme(spiral.parameters(), spiral.scenario->length / n).dt / step_seconds;
    // A finer grid has more cells and needs shorter steps, both by the square of n.
    const double ideal = n * std::pow(speed / time_units_a_second, 0.25);
    n = std::clamp(granule * static_cast<int>(std::lround(ideal / granule)), smallest, largest);
  }
  return n;
}

}  // namespace

std::vector<ComparedVersion> versions_to_compare() {
  std::vector<ComparedVersion> versions;
  for (const KernelInfo& kernel : kernel_table()) {
    if (kernel.backend == &gpu_backend() && kernel.benchmarked_by_default && kernel.unavailable_reason().empty())
      versions.push_back({kernel.name.at(1) - '0', kernel.name, kernel.title, {kernel.name}});
  }
  if (!versions.empty()) return versions;
  const Setup cpu{"cpu"}, one_step = cpu.with(strip_options.down, 1);
  versions = {{1, "serial", find_kernel("serial").title, {"serial"}},
              {2, "SIMD", "Vectors of cells", one_step.with(threads_option, 1)},
              {3, "cache", "Many steps a pass", cpu.with(threads_option, 1)}};
  if (available_threads() > 1) versions.push_back({4, "cpu", fmt::format("On {} threads", available_threads()), cpu});
  return versions;
}

Session start_comparison() {
  const std::vector<ComparedVersion> versions = versions_to_compare();
  Checkpoint start{turning_spiral().run_state, turning_spiral().tissue.copy_to(host_backend())};
  Scenario scenario = *start.run_state.scenario;
  scenario.title = comparison_title;
  start.run_state.scenario = std::make_shared<Scenario>(scenario);
  Simulation simulation(start, versions.front().setup);
  simulation.set_grid_size(grid_size_for(versions.back().setup));
  Session session(std::move(simulation));
  session.pacer().set_full_speed(true);
  return session;
}

}  // namespace rotor::cardiac
