#include "sim/membrane/session/session.hpp"

#include <algorithm>
#include <utility>

#include "support/error.hpp"

namespace rotor::membrane {
namespace {

// No class waits longer for one engine of a comparison.
constexpr double max_measuring_seconds = 20;

EngineOptions options_for(const Problem& problem, const EnginePreference& preference) {
  const EngineKind kind = preference.kind == EngineKind::Generic ? EngineKind::Generic : best_kind(problem);
  const bool usable = preference.processor && !unavailable_reason(problem, kind, *preference.processor);
  return {kind, usable ? *preference.processor : best_processor(problem, kind), preference.seed};
}

}  // namespace

void Session::post(Worker::Command command) {
  worker_.post([this, command = std::move(command)](const std::stop_token& cancelled) {
    write(&Results::working, true);
    command(cancelled);
  });
}

int Session::load(Loader source, const EnginePreference& preference) {
  worker_.cancel();
  post([this, number = ++loads_, source = std::move(source), preference](const std::stop_token& cancelled) {
    if (!start_run(number, source, preference, cancelled)) return;
    target_.reset();
    write(&Results::comparison, nullptr);
    publish();
    report({Event::Kind::Loaded, number});
  });
  return loads_;
}

void Session::switch_engine(const EnginePreference& preference) {
  comparison_stop_.request_stop();
  post([this, preference](const std::stop_token&) {
    if (!run_ || !start_run(0, [&](const std::stop_token&) { return run_->problem(); }, preference)) return;
    target_ = target_.value_or(published_step_);
    report({Event::Kind::Loaded});
  });
}

void Session::seek(Origin origin, std::int64_t offset) {
  comparison_stop_.request_stop();
  post([this, origin, offset](const std::stop_token&) {
    if (!run_) return;
    const std::int64_t current = target_ && std::abs(*target_ - published_step_) < 100 ? *target_ : published_step_;
    const std::int64_t base = origin == Origin::Start ? 0 : origin == Origin::End ? run_->end() : current;
    target_ = std::max<std::int64_t>(0, base + offset);
  });
}

void Session::cancel() {
  comparison_stop_.request_stop();
  post([this](const std::stop_token&) { target_.reset(); });
}

void Session::post_measuring(std::function<void(const std::function<bool()>& cancelled)> work) {
  cancel();
  comparison_stop_ = {};
  post([work = std::move(work), stop = comparison_stop_.get_token()](const std::stop_token& cancelled) {
    work([&] { return stop.stop_requested() || cancelled.stop_requested(); });
  });
}

void Session::compare() {
  post_measuring([this](const std::function<bool()>& cancelled) {
    if (run_) measure_engines(cancelled);
  });
}

void Session::experiment(int variables) {
  post_measuring([this, variables](const std::function<bool()>& cancelled) {
    const Stopwatch clock;
    const auto keep_going = [&](double fraction) {
      write(&Results::status, {Activity::Comparing, fraction, clock.seconds()});
      return !cancelled();
    };
    try {
      if (const auto results = run_experiment(variables, keep_going))
        write(&Results::experiment, std::make_shared<Experiment>(*results));
    } catch (const std::exception& error) {
      report({Event::Kind::Failed, 0, describe(error)});
    }
  });
}

void Session::choose(const Snapshot& seen, std::size_t contest, std::size_t way) {
  post([=, this, problem = seen.problem, step = seen.step](const std::stop_token&) {
    if (!run_ || run_->problem() != problem || run_->step() != step) return;
    run_->choose(contest, way);
    stale_ = true;
  });
}

void Session::follow(std::shared_ptr<const ComputationTree> tree, std::size_t node) {
  post([this, tree = std::move(tree), node](const std::stop_token&) {
    if (run_) target_ = run_->follow(*tree, node);
  });
}

void Session::forget_choices() {
  post([this](const std::stop_token&) {
    if (!run_) return;
    target_ = run_->step();
    run_->forget_choices();
  });
}

void Session::set_view(const ViewRequest& view) {
  if (std::exchange(requested_view_, view) != view)
    post([this, view](const std::stop_token&) { stale_ |= std::exchange(view_, view) != view; });
}

std::vector<Session::Event> Session::take_events() {
  return results_.with([](Results& results) { return std::exchange(results.events, {}); });
}

bool Session::start_run(int load, const Loader& source, const EnginePreference& preference,
                        const std::stop_token& cancelled) {
  write(&Results::status, {Activity::Loading});
  try {
    if (cancelled.stop_requested()) throw Cancelled();
    const SharedProblem problem = source(cancelled);
    Run run(problem, options_for(*problem, preference));
    if (cancelled.stop_requested()) throw Cancelled();
    run_ = std::move(run);
    return true;
  } catch (const Cancelled&) {
    report({Event::Kind::LoadCancelled, load});
    return false;
  } catch (const std::exception& error) {
    report({Event::Kind::LoadFailed, load, describe(error)});
    return false;
  }
}

// One step toward the target. Returns whether there may be more.
bool Session::advance() {
  if (run_ && target_) {
    if (const Activity last = status().activity; last != Activity::Running && last != Activity::RunningBatches) {
      run_clock_.restart();
      next_snapshot_ = 0.1;
    }
    const double fraction = static_cast<double>(run_->step()) / std::max(static_cast<double>(*target_), 1.0);
    const std::optional<double> batches = run_->batches_done();
    write(&Results::status,
          {batches ? Activity::RunningBatches : Activity::Running, batches.value_or(fraction), run_clock_.seconds()});
    stale_ = true;
    if (run_->step_toward(*target_)) {
      // Steps that only lead back to what is on show are not shown, and snapshots take a fifth of the time at most.
      if (const double now = run_clock_.seconds(); now > next_snapshot_ && run_->step() > published_step_) {
        publish();
        next_snapshot_ = run_clock_.seconds() + std::max(0.05, 4 * (run_clock_.seconds() - now));
      }
      return true;
    }
  }
  target_.reset();
  if (run_ && stale_) publish();
  write(&Results::status, {});
  write(&Results::working, false);
  return false;
}

void Session::measure_engines(const std::function<bool()>& cancelled) {
  Comparison comparison{run_->problem()};
  for (const EngineKind kind : {EngineKind::Specific, EngineKind::Generic}) {
    for (const Processor processor : {Processor::Gpu, Processor::Cpu}) {
      comparison.engines.push_back(
          {kind, processor, {}, unavailable_reason(*comparison.problem, kind, processor).value_or("")});
    }
  }
  const auto show_results = [&] { write(&Results::comparison, std::make_shared<Comparison>(comparison)); };
  for (EngineResult& entry : comparison.engines) {
    show_results();
    if (!entry.failure.empty()) continue;
    const Stopwatch clock;
    const auto keep_going = [&](double fraction) {
      write(&Results::status, {Activity::Comparing, fraction, clock.seconds()});
      return !cancelled() && clock.seconds() < max_measuring_seconds;
    };
    try {
      const EngineOptions options{.kind = entry.kind, .processor = entry.processor, .threads = 1};
      if (keep_going(0)) entry.result = measure(comparison.problem, options, keep_going);
      if (entry.result) continue;
      entry.failure = cancelled() ? "cancelled"
                                  : fmt::format("given up after {:.0f} s, with {:.0f}% of the steps done",
                                                clock.seconds(), 100 * status().fraction);
    } catch (const std::exception& error) {
      entry.failure = describe(error);
    }
  }
  show_results();
}

// After a failure in the middle of a run, such as the GPU's, the CPU takes the system over where it stood.
void Session::recover(const std::string& failure) {
  std::string message = failure;
  if (run_) {
    const SharedProblem problem = run_->problem();
    EngineOptions options = run_->options();
    const bool was_on_gpu = std::exchange(options.processor, Processor::Cpu) == Processor::Gpu;
    const bool retry = was_on_gpu || run_->step() > 0;
    target_ = was_on_gpu ? published_step_ : 0;
    run_.reset();
    try {
      if (retry) run_.emplace(problem, options);
      if (retry) message += was_on_gpu ? "; the CPU has taken over" : "; the system is back at its start";
    } catch (const std::exception& error) {
      message.append("; ").append(describe(error));
    }
  }
  report({Event::Kind::Failed, 0, message});
  post([](const std::stop_token&) {});  // the worker sleeps after an error until its next command
}

void Session::publish() {
  write(&Results::snapshot, std::make_shared<Snapshot>(run_->snapshot(view_)));
  published_step_ = run_->step();
  stale_ = false;
}

void Session::report(Event event) {
  results_.with([&](Results& results) { results.events.push_back(std::move(event)); });
}

}  // namespace rotor::membrane
