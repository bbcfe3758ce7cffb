#include "sim/flow/heart/heart_run.hpp"

#include <climits>

#include "rotor_build.hpp"
#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/simulation/simulation.hpp"
#include "sim/flow/cuda/kernels.hpp"
#include "sim/flow/heart/strip_stepper.hpp"
#include "sim/flow/listing.hpp"
#include "support/error.hpp"
#include "support/sampler.hpp"
#include "support/stopwatch.hpp"

namespace rotor::flow {
namespace {
using cardiac::Tissue;

// Its waves cross every strip's borders, and so does its scar.
cardiac::Checkpoint turning_spiral(const HeartSettings& settings) {
  cardiac::Simulation simulation(cardiac::load_scenario("stable"), {.kernel = "v5", .precision = settings.precision});
  simulation.advance(LLONG_MAX, 150);
  simulation.set_grid_size(settings.n);
  if (settings.scars) simulation.paint_scar({{{0.2, 0}, {0.7, 1}, 0.02}});
  return simulation.checkpoint(cardiac::gpu_backend());
}

}  // namespace

void check(const HeartSettings& settings) {
  cardiac::check_grid_size(settings.n);
  settings.split.applied_to({});
  if (settings.passes < 1 || settings.passes > HeartSettings::max_passes) {
    refuse("the number of passes must be from 1 to {}, not {}", HeartSettings::max_passes, settings.passes);
  }
}

Trace run_heart(const HeartSettings& settings, double sample_seconds) {
  const std::unique_ptr<StripStepper> strips = make_strip_stepper(settings.split.applied_to({}));
  const std::unique_ptr<cardiac::Stepper> v5 = cardiac::find_kernel("v5").make({});
  cardiac::Checkpoint start = turning_spiral(settings);
  const cardiac::Scheme scheme = start.run_state.scheme();
  Tissue& whole = start.tissue;
  whole.prepare_to_step();
  Tissue::check_fits(settings.n, settings.precision, cardiac::gpu_backend());
  Tissue split = whole.copy_to(cardiac::gpu_backend());

  const Decomposition decomposition = strips->decompose(split);
  // By the clock, since the tasks run on streams of their own.
  const auto seconds_of = [&](cardiac::Stepper& stepper, Tissue& tissue, int steps) {
    tissue.backend().wait();
    const Stopwatch clock;
    stepper.advance(tissue, scheme, steps, 0);
    tissue.backend().wait();
    return clock.seconds();
  };
  int steps_before = settings.passes * decomposition.depth;
  const int steps = warm_up(
      [&](int count) {
        steps_before += count;
        return seconds_of(*strips, split, count);
      },
      sample_seconds, decomposition.depth);
  Trace trace = strips->record(split, scheme, settings.passes * decomposition.depth);
  seconds_of(*v5, whole, steps_before);
  const std::vector<Timing> timings = sample_in_turns(
      {[&] { return seconds_of(*strips, split, steps); }, [&] { return seconds_of(*v5, whole, steps); }}, {3});
  const double updates = static_cast<double>(settings.n) * settings.n * steps;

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
                   {"cells_per_second", updates / timings[0].median},
                   {"v5_cells_per_second", updates / timings[1].median},
                   {"steps_compared", steps_before + timings[0].samples * steps},
                   {"values_differing", static_cast<double>(difference.values)},
                   {"largest_difference", difference.largest}};
  return trace;
}

}  // namespace rotor::flow
