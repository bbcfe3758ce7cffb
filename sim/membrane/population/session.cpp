#include "sim/membrane/population/session.hpp"

#include "sim/membrane/population/study.hpp"
#include "sim/membrane/source.hpp"
#include "support/error.hpp"
#include "support/host.hpp"
#include "support/stopwatch.hpp"

namespace rotor::membrane::population {
namespace {

Session::Request filled_in(Session::Request request, const std::stop_token& cancelled) {
  constexpr int usual_cycles = 20;
  const System& system = *request.problem->population_system;
  const Study study = study_of(*request.problem);
  if (request.populations.empty())
    request.populations = study.populations.value_or(initial_populations(system, Session::max_populations));
  if (request.environment >= system.environments.size()) request.environment = none;
  if (request.cycles == 0) request.cycles = study.cycles.value_or(usual_cycles);
  if (request.steps_per_cycle == 0)
    request.steps_per_cycle = study.steps_per_cycle ? *study.steps_per_cycle : guess_cycle(system, cancelled);
  if (!request.processor) request.processor = best_processor(request.runs);
  return request;
}

}  // namespace

void Session::run(const Request& request) {
  worker_.cancel();
  worker_.post([this, request](const std::stop_token& cancelled) {
    if (!cancelled.stop_requested()) make_runs(filled_in(request, cancelled), cancelled);
  });
}

void Session::make_runs(const Request& request, const std::stop_token& cancelled) {
  constexpr int runs_drawn = 5;
  constexpr double seconds_between_results = 0.1;
  const System& system = *request.problem->population_system;
  const Series series = populations(system, request.populations, request.environment);
  if (series.names.size() > max_populations) refuse("at most {} populations can be plotted", max_populations);
  const EnsembleOptions options{.runs = request.runs,
                                .steps = std::int64_t{request.cycles} * request.steps_per_cycle,
                                .every = request.steps_per_cycle,
                                .rounds = request.rounds,
                                .seed = request.seed,
                                .processor = *request.processor,
                                .threads = std::max(available_threads() - 1, 1),  // one draws the window
                                .kept_runs = runs_drawn};
  const Stopwatch clock;
  std::optional<Stopwatch> unseen;
  try {
    run_ensemble(system, series, options, cancelled, [&](const Ensemble& so_far) {
      if (unseen && unseen->seconds() < seconds_between_results && so_far.moments.runs() < request.runs) return;
      result_.exchange(std::make_shared<Result>(request, so_far, clock.seconds()));
      unseen.emplace();
    });
  } catch (const Cancelled&) {
    return;
  } catch (const std::exception& error) {
    if (request.processor == Processor::Cpu) throw;
    failure_.exchange(std::string(describe(error)) + "; the CPU has taken over");
    Request on_cpu = request;
    on_cpu.processor = Processor::Cpu;
    make_runs(on_cpu, cancelled);
  }
}

}  // namespace rotor::membrane::population
