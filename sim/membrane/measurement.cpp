#include "sim/membrane/measurement.hpp"

#include <algorithm>

#include "sim/membrane/random.hpp"
#include "support/error.hpp"
#include "support/stopwatch.hpp"

namespace rotor::membrane {
std::optional<Measurement> measure(const SharedProblem& problem, const EngineOptions& options,
                                   const std::function<bool(double)>& keep_going) {
  if (problem->stages.empty()) refuse("only a formula or a number can be measured");
  constexpr int sampled_steps = 32, sampled_membranes = 8;
  // The first use of the GPU, and of each kernel, costs time that belongs to no run.
  if (options.processor == Processor::Gpu && !unavailable_reason(*problem, options.kind, options.processor)) {
    const auto small =
        make_engine(smallest_problem(problem->family != nullptr ? *problem->family : family_named("active")), options);
    for (bool going = true; going;) going = small->step();
  }
  const std::int64_t last_step = problem->stages.back().last_step;
  Measurement result;
  Random random(0);
  double slots = 0, full_slots = 0;

  Stopwatch clock;
  const std::unique_ptr<Engine> engine = make_engine(problem, options);
  while (problem->family != nullptr || engine->steps() < last_step) {
    while (const std::optional<double> done = engine->run_batch()) {
      if (!keep_going(*done)) return std::nullopt;
    }
    if (!engine->step()) break;
    result.seconds += clock.seconds();
    result.peak_bytes = std::max(result.peak_bytes, engine->bytes());
    if (engine->steps() == problem->stages[0].last_step) result.layout = engine->slots(1);
    for (int i = 0; i < sampled_membranes && engine->steps() % (last_step / sampled_steps + 1) == 0; ++i) {
      // Weighted by the membranes there are, as most of them exist only late in the run.
      const auto weight = static_cast<double>(engine->membranes() - 1);
      const std::vector<bool> sample = engine->slots(1 + random.below(engine->membranes() - 1));
      slots += weight * static_cast<double>(sample.size());
      full_slots += weight * static_cast<double>(std::ranges::count(sample, true));
    }
    if (!keep_going(static_cast<double>(engine->steps()) / static_cast<double>(last_step))) return std::nullopt;
    clock.restart();
  }
  result.seconds += clock.seconds();
  result.phases = engine->phase_seconds();
  result.steps = engine->steps();
  result.membranes = engine->membranes();
  result.density = full_slots / slots;
  result.answer = read_answer(*problem, *engine);
  return result;
}

}  // namespace rotor::membrane
