#include "sim/flow/heart/heart_run.hpp"

#include <cfloat>
#include <climits>

#include "rotor_build.hpp"
#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/kernels/cpu_options.hpp"
#include "sim/cardiac/simulation/simulation.hpp"
#include "sim/flow/analysis.hpp"
#include "sim/flow/cuda/kernels.hpp"
#include "sim/flow/heart/strip_stepper.hpp"
#include "sim/flow/listing.hpp"
#include "sim/flow/loader.hpp"
#include "support/error.hpp"
#include "support/sampler.hpp"
#include "support/stopwatch.hpp"

namespace rotor::flow {
namespace {
using cardiac::Tissue;

// Its waves cross every strip's borders, and so does its scar.
cardiac::Checkpoint turning_spiral(const HeartSettings& settings, const char* kernel) {
  cardiac::Simulation simulation(cardiac::load_scenario("stable"), {.kernel = kernel, .precision = settings.precision});
  simulation.advance(LLONG_MAX, 150);
  simulation.set_grid_size(settings.n);
  if (settings.scars) simulation.paint_scar({{{0.2, 0}, {0.7, 1}, 0.02}});
  return simulation.checkpoint(simulation.tissue().backend());
}

Difference compare_on_host(const Tissue& one, const Tissue& other) {
  Difference difference{};
  with_real(one.precision(), [&]<class Real>(Real) {
    const cardiac::Grid<Real> a = one.grid<Real>(), b = other.grid<Real>();
    for_each_cell(one.area(), [&](int x, int y) {
      const std::ptrdiff_t i = a.index(x, y);
      for (const Real gap : {a.e[i] - b.e[i], a.r[i] - b.r[i]}) {
        difference.values += gap != 0 ? 1 : 0;
        if (std::abs(gap) > difference.largest) difference.largest = std::abs(gap);
      }
    });
  });
  return difference;
}

}  // namespace

void check(const HeartSettings& settings) {
  cardiac::check_grid_size(settings.n);
  settings.split.applied_to({});
  check(settings.threads, HeartSettings::clauses);
  if (settings.threads.count > 0 && settings.split != Split{.strips = settings.split.strips})
    refuse("places, a share for the CPU and memories apart are for a run on a GPU, not on threads");
  if (settings.passes < 1 || settings.passes > HeartSettings::max_passes) {
    refuse("the number of passes must be from 1 to {}, not {}", HeartSettings::max_passes, settings.passes);
  }
}

Trace run_heart(const HeartSettings& settings, double sample_seconds) {
  const std::unique_ptr<StripStepper> strips = make_strip_stepper(settings.split.applied_to({}));
  const std::unique_ptr<cardiac::Stepper> v5 = cardiac::find_kernel("v5").make({});
  cardiac::Checkpoint start = turning_spiral(settings, "v5");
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

Trace run_heart_on_threads(const HeartSettings& settings) {
  const Threads& threads = settings.threads;
  Tissue::check_fits(settings.n, settings.precision, cardiac::host_backend(), 5);  // three tissues, two of them stepped
  std::vector<std::unique_ptr<cardiac::BandKernel>> kernels(threads.count);
  for (auto& kernel : kernels) kernel = cardiac::make_cpu_bands(cardiac::Setup{}.with(cardiac::threads_option, 1));
  const int count = settings.split.strips > 0 ? settings.split.strips : GpuPartition::usual_parts;
  StripStepper strips(make_thread_runtime(threads), {.strips = count}, std::move(kernels));
  cardiac::Checkpoint start = turning_spiral(settings, "cpu");
  const cardiac::Scheme scheme = start.run_state.scheme();
  const Decomposition decomposition = strips.decompose(start.tissue);
  const int steps = settings.passes * decomposition.depth;

  std::optional<Tissue> split;
  Trace trace = time_both_forms(threads, [&](bool barriers) {
    split.reset();
    return strips.record(split.emplace(start.tissue.copy_to(cardiac::host_backend())), scheme, steps, barriers);
  });
  cardiac::find_kernel("cpu").make({"cpu"})->advance(start.tissue, scheme, steps, 0);
  const Difference difference = compare_on_host(start.tissue, split.value());

  const std::size_t parts = decomposition.parts.size();
  label(trace, "heart", fmt::format("The heart in {} strip{}, n = {}", parts, parts == 1 ? "" : "s", settings.n),
        threads);
  trace.figures.insert({{"n", settings.n},
                        {"bytes_per_value", bytes_of(settings.precision)},
                        {"strips", static_cast<double>(parts)},
                        {"cpu_rows", settings.n},
                        {"passes", settings.passes},
                        {"steps_per_pass", decomposition.depth},
                        {"cells_per_second", static_cast<double>(settings.n) * settings.n * steps / duration_of(trace)},
                        {"steps_compared", steps},
                        {"values_differing", static_cast<double>(difference.values)},
                        {"largest_difference", std::min<double>(difference.largest, DBL_MAX)}});
  return trace;
}

}  // namespace rotor::flow
