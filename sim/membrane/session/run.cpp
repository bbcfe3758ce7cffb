#include "sim/membrane/session/run.hpp"

#include "sim/membrane/limits.hpp"
#include "support/stopwatch.hpp"

namespace rotor::membrane {

Run::Run(SharedProblem problem, const EngineOptions& options)
    : problem_(std::move(problem)),
      options_(options),
      engine_(make_engine(problem_, options)),
      links_(std::make_shared<Links>(links_of(problem_->model))) {
  record();
}

std::int64_t Run::end() const {
  return last_step_.value_or(problem_->stages.empty() ? step() + limits::open_ended_steps
                                                      : problem_->stages.back().last_step);
}

void Run::record() {
  constexpr std::size_t max_samples = 4096;
  const auto at = static_cast<double>(step());
  if (step() % sample_interval_ != 0 || (!history_.empty() && at <= history_.back().step)) return;
  history_.push_back({at, static_cast<double>(engine_->membranes()), engine_->objects()});
  if (history_.size() < max_samples) return;
  sample_interval_ *= 2;
  std::erase_if(history_,
                [&](const Sample& sample) { return static_cast<std::int64_t>(sample.step) % sample_interval_ != 0; });
}

bool Run::step_toward(std::int64_t target) {
  if (target == step()) return false;
  stopped_.clear();
  if (target < step()) {
    engine_->reset();
    seconds_ = 0;
    environment_before_.clear();
    return true;
  }
  Multiset environment = engine_->environment();
  try {
    const Stopwatch clock;
    if (!engine_->step()) return false;
    seconds_ += clock.seconds();
  } catch (const LimitReached& limit) {
    stopped_ = limit.what();
    return false;
  }
  environment_before_ = std::move(environment);
  record();
  return true;
}

Snapshot Run::snapshot(std::size_t inspected, const MapRequest& map) {
  const Model& model = problem_->model;
  if (!last_step_ && engine_->halted()) {
    last_step_ = step();
    answer_ = read_answer(*problem_, *engine_);
  }
  Snapshot snapshot{.problem = problem_,
                    .options = options_,
                    .step = step(),
                    .last_step = last_step_,
                    .stopped = stopped_,
                    .rules_competed = engine_->rules_competed(),
                    .answer = last_step_ == step() ? answer_ : std::nullopt,
                    .membranes = engine_->membranes(),
                    .objects = engine_->objects(),
                    .bytes = engine_->bytes(),
                    .seconds = seconds_,
                    .environment = show(model, engine_->environment(), &environment_before_),
                    .inspection = inspect(*problem_, *engine_, inspected < engine_->membranes() ? inspected : 0),
                    .map = draw_map(*problem_, *engine_, map),
                    .links = links_,
                    .history = history_};
  for (std::size_t index = 0; index < (snapshot.membranes <= Snapshot::max_shown ? snapshot.membranes : 1); ++index) {
    snapshot.shown.push_back(show(*problem_, *engine_, index));
  }

  return snapshot;
}

}  // namespace rotor::membrane
