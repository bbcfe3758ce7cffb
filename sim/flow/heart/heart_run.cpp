#include "sim/flow/heart/heart_run.hpp"

#include <climits>

#include "rotor_build.hpp"
#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/simulation/simulation.hpp"
#include "sim/flow/cuda/kernels.hpp"
#include "sim/flow/heart/strip_stepper.hpp"
#include "sim/flow/listing.hpp"
#include "support/error.hpp"
#include "support/stopwatch.hpp"

namespace rotor::flow {
namespace {
using cardiac::Tissue;

constexpr cardiac::Place on_gpu = cardiac::Place::gpu;
constexpr int samples = 3;
constexpr double max_passes_per_sample = 300;

// Its waves cross every strip's borders, and so does its scar.
cardiac::Checkpoint turning_spiral(const HeartSettings& settings) {
  cardiac::Simulation simulation(cardiac::load_scenario("stable"), {.kernel = "v5", .precision = settings.precision});
  simulation.advance(LLONG_MAX, 150);
  simulation.set_grid_size(settings.n);
  if (settings.scars) simulation.paint_scar({{{0.2, 0}, {0.7, 1}, 0.02}});
  return simulation.checkpoint(on_gpu);
}

}  // namespace

void check(const HeartSettings& settings) {
  cardiac::check_grid_size(settings.n);
  cardiac::check_split(settings.split);
  if (settings.passes < 1 || settings.passes > HeartSettings::max_passes) {
    refuse("the number of passes must be from 1 to {}, not {}", HeartSettings::max_passes, settings.passes);
  }
}

Trace run_heart(const HeartSettings& settings, double sample_seconds) {
  const std::unique_ptr<StripStepper> strips =
      make_strip_stepper({.precision = settings.precision, .split = settings.split});
  const std::unique_ptr<cardiac::Stepper> v5 = cardiac::find_kernel("v5").make({});
  cardiac::Checkpoint start = turning_spiral(settings);
  const cardiac::Scheme scheme = start.run_state.scheme();
  Tissue& whole = start.tissue;
  whole.prepare_to_step();
  Tissue::check_fits(settings.n, settings.precision, on_gpu);
  Tissue split = whole.copy_to(on_gpu);

  const auto seconds_of = [&](cardiac::Stepper& stepper, Tissue& tissue, int steps) {
    cardiac::finish_work(on_gpu);
    const Stopwatch clock;
    stepper.advance(tissue, scheme, steps, 0);
    cardiac::finish_work(on_gpu);
    return clock.seconds();
  };
  const Decomposition decomposition = strips->decompose(split);
  const int traced_steps = settings.passes * decomposition.depth;
  seconds_of(*strips, split, traced_steps);  // loads the kernels and takes the windows
  const double pass_seconds = seconds_of(*strips, split, traced_steps) / settings.passes;
  Trace trace = strips->record(split, scheme, traced_steps);
  seconds_of(*v5, whole, 3 * traced_steps);

  const int steps =
      decomposition.depth * static_cast<int>(std::clamp(sample_seconds / pass_seconds, 1.0, max_passes_per_sample));
  std::array<double, samples> split_seconds{}, whole_seconds{};
  for (int sample = 0; sample < samples; ++sample) {
    split_seconds[sample] = seconds_of(*strips, split, steps);
    whole_seconds[sample] = seconds_of(*v5, whole, steps);
  }
  const auto median_rate = [&](std::array<double, samples>& seconds) {
    std::ranges::sort(seconds);
    return static_cast<double>(settings.n) * settings.n * steps / seconds[samples / 2];
  };
  Difference difference{};
  if constexpr (ROTOR_HAS_CUDA) difference = compare_on_gpu(whole, split);
  if (std::isnan(difference.largest)) throw std::runtime_error("the field is no longer finite");

  const bool cpu_strip = decomposition.parts.back().place == host_place;
  const int gpu_strips = static_cast<int>(decomposition.parts.size()) - (cpu_strip ? 1 : 0);
  label(trace, "heart",
        fmt::format("The heart in {} strip{}{}, n = {}", gpu_strips, gpu_strips == 1 ? "" : "s",
                    cpu_strip ? " and the CPU's" : "", settings.n));
  trace.figures = {{"n", settings.n},
                   {"bytes_per_value", bytes_of(settings.precision)},
                   {"strips", gpu_strips},
                   {"cpu_rows", cpu_strip ? decomposition.parts.back().band.rows() : 0},
                   {"passes", settings.passes},
                   {"steps_per_pass", decomposition.depth},
                   {"cells_per_second", median_rate(split_seconds)},
                   {"v5_cells_per_second", median_rate(whole_seconds)},
                   {"steps_compared", 3 * traced_steps + samples * steps},
                   {"values_differing", static_cast<double>(difference.values)},
                   {"largest_difference", difference.largest}};
  return trace;
}

}  // namespace rotor::flow
