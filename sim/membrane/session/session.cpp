#include "sim/membrane/session/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/stopwatch.hpp"

namespace rotor::membrane {
namespace {

constexpr std::int64_t the_end = INT64_MAX;
// No class waits longer for one engine of a comparison.
constexpr double patience_seconds = 20;

EngineOptions options_for(const Problem& problem, const EngineWish& wish) {
  const EngineKind kind =
      problem.family == Family::None ? EngineKind::Generic : wish.kind.value_or(EngineKind::Specific);
  const bool granted = wish.processor && !unavailable_reason(problem, kind, *wish.processor);
  return {kind, granted ? *wish.processor : best_processor(problem, kind), wish.seed};
}

}  // namespace

template <class Change>
auto Session::at_desk(const Change& change) {
  const std::scoped_lock lock(mutex_);
  wake_.notify_one();
  return change(desk_);
}

Session::Session() : thread_([this](const std::stop_token& stop) { serve(stop); }) {}

int Session::load(std::function<SharedProblem()> source, const EngineWish& wish) {
  return at_desk([&](Desk& desk) {
    desk.load = {++desk.loads, std::move(source), wish};
    return desk.loads;
  });
}

void Session::switch_engine(const EngineWish& wish) {
  at_desk([&](Desk& desk) {
    if (!desk.load) desk.load = {++desk.loads};
    desk.load->wish = wish;
  });
}

void Session::go_to(std::int64_t step) {
  at_desk([&](Desk& desk) {
    desk.target = std::max<std::int64_t>(0, step);
    desk.comparing = false;
  });
}

void Session::go_by(std::int64_t steps) {
  go_to(at_desk([&](Desk& desk) -> std::int64_t {
    if (!desk.snapshot) return 0;
    const bool near = desk.target && std::abs(*desk.target - desk.snapshot->step) < 100;
    return (near ? *desk.target : desk.snapshot->step) + steps;
  }));
}

void Session::run_to_end() { go_to(the_end); }

void Session::compare() {
  at_desk([](Desk& desk) {
    desk.target.reset();
    desk.comparing = true;
  });
}

void Session::cancel() {
  at_desk([](Desk& desk) {
    desk.target.reset();
    desk.comparing = false;
  });
}

void Session::look_at(std::size_t membrane, const MapRequest& map) {
  at_desk([&](Desk& desk) {
    desk.stale |= desk.inspected != membrane || desk.map != map;
    desk.inspected = membrane;
    desk.map = map;
  });
}

std::shared_ptr<const Snapshot> Session::snapshot() const {
  const std::scoped_lock lock(mutex_);
  return desk_.snapshot;
}

std::shared_ptr<const Comparison> Session::comparison() const {
  const std::scoped_lock lock(mutex_);
  return desk_.comparison;
}

Session::Status Session::status() const {
  const std::scoped_lock lock(mutex_);
  return desk_.status;
}

bool Session::settled() const {
  const std::scoped_lock lock(mutex_);
  return !desk_.working && !desk_.has_work();
}

std::vector<Session::Event> Session::take_events() {
  return at_desk([](Desk& desk) { return std::exchange(desk.events, {}); });
}

void Session::serve(const std::stop_token& stop) {
  while (true) {
    {
      std::unique_lock lock(mutex_);
      desk_.working = false;
      desk_.status = {};
      wake_.wait(lock, stop, [&] { return desk_.has_work(); });
      if (stop.stop_requested()) return;
      desk_.working = true;
    }
    try {
      work(stop);
    } catch (const std::exception& failure) {
      recover(failure.what());
    }
  }
}

void Session::work(const std::stop_token& stop) {
  if (const auto load = at_desk([](Desk& desk) { return std::exchange(desk.load, {}); })) return perform_load(*load);
  if (!run_) {
    cancel();
    at_desk([](Desk& desk) { desk.stale = false; });
  } else if (at_desk([](Desk& desk) { return desk.comparing; })) {
    perform_comparison(stop);
  } else {
    travel(stop);
  }
}

void Session::perform_load(const Load& load) {
  if (!load.source && !run_) return;
  at_desk([](Desk& desk) { desk.status = {Activity::Loading}; });
  const std::int64_t step = run_ ? run_->step() : 0;
  try {
    const SharedProblem problem = load.source ? load.source() : run_->problem();
    run_ = Run(problem, options_for(*problem, load.wish));
  } catch (const std::exception& error) {
    at_desk([&](Desk& desk) { desk.events.push_back({Event::Kind::LoadFailed, load.number, error.what()}); });
    return;
  }
  at_desk([&](Desk& desk) {
    if (load.source) {
      desk.comparison.reset();
      desk.comparing = false;
      desk.target.reset();
    } else if (!desk.target) {
      desk.target = step;
    }
  });
  if (load.source) publish();
  at_desk([&](Desk& desk) { desk.events.push_back({Event::Kind::Loaded, load.number}); });
}

void Session::travel(const std::stop_token& stop) {
  const Stopwatch clock;
  const std::int64_t end = run_->end(), shown = snapshot() ? snapshot()->step : 0;
  double next_picture = 0.1;
  std::optional<std::int64_t> asked;
  bool arrived = false;
  while (!arrived && !stop.stop_requested()) {
    bool loading = false;
    at_desk([&](Desk& desk) {
      asked = desk.target;
      loading = desk.load.has_value();
      const auto total = static_cast<double>(asked == the_end ? end : asked.value_or(0));
      if (asked)
        desk.status = {Activity::Running, static_cast<double>(run_->step()) / std::max(total, 1.0), clock.seconds()};
    });
    if (loading) return;
    if (!asked) break;
    arrived = !run_->approach(asked == the_end ? end : *asked);
    // Steps that only lead back to what is on show are not shown, and pictures take a fifth of the time at most.
    if (const double now = clock.seconds(); now > next_picture && run_->step() > shown) {
      publish();
      next_picture = clock.seconds() + std::max(0.05, 4 * (clock.seconds() - now));
    }
  }
  if (stop.stop_requested()) return;
  publish();
  at_desk([&](Desk& desk) {
    if (arrived && desk.target == asked) desk.target.reset();
  });
}

void Session::perform_comparison(const std::stop_token& stop) {
  Comparison comparison{run_->problem()};
  for (const EngineKind kind : {EngineKind::Specific, EngineKind::Generic}) {
    for (const Processor processor : {Processor::Gpu, Processor::Cpu}) {
      comparison.contestants.push_back(
          {kind, processor, {}, unavailable_reason(*comparison.problem, kind, processor).value_or("")});
    }
  }
  const auto show_results = [&] {
    at_desk([&](Desk& desk) { desk.comparison = std::make_shared<Comparison>(comparison); });
  };
  const auto wanted = [&] {
    return !stop.stop_requested() && at_desk([](Desk& desk) { return desk.comparing && !desk.load; });
  };
  for (Contestant& contestant : comparison.contestants) {
    show_results();
    if (!contestant.excuse.empty()) continue;
    const Stopwatch clock;
    double done = 0;
    const auto keep_going = [&](double fraction) {
      done = fraction;
      at_desk([&](Desk& desk) { desk.status = {Activity::Comparing, fraction, clock.seconds()}; });
      return wanted() && clock.seconds() < patience_seconds;
    };
    try {
      const EngineOptions options{.kind = contestant.kind, .processor = contestant.processor, .threads = 1};
      if (keep_going(0)) contestant.result = measure(comparison.problem, options, keep_going);
      if (contestant.result) continue;
      contestant.excuse = !wanted() ? "cancelled"
                                    : fmt::format("given up after {:.0f} s, with {:.0f}% of the steps done",
                                                  clock.seconds(), 100 * done);
    } catch (const std::exception& error) {
      contestant.excuse = error.what();
    }
  }
  show_results();
  at_desk([](Desk& desk) { desk.comparing = false; });
}

// After a failure in the middle of a run, such as the GPU's, the CPU takes the system over where it stood.
void Session::recover(const std::string& failure) {
  const SharedProblem problem = run_->problem();
  EngineOptions options = run_->options();
  const bool was_on_gpu = std::exchange(options.processor, Processor::Cpu) == Processor::Gpu;
  const bool worth_another_try = was_on_gpu || run_->step() > 0;
  run_.reset();
  std::string message = failure;
  try {
    if (worth_another_try) {
      run_.emplace(problem, options);
      message += was_on_gpu ? "; the CPU has taken over" : "; the system is back at its start";
    }
  } catch (const std::exception& error) {
    message.append("; ").append(error.what());
  }
  at_desk([&](Desk& desk) {
    desk.events.push_back({Event::Kind::Failed, 0, message});
    desk.target = was_on_gpu && desk.snapshot ? desk.snapshot->step : 0;
    desk.comparing = false;
  });
}

void Session::publish() {
  const auto [inspected, map] = at_desk([](Desk& desk) {
    desk.stale = false;
    return std::pair(desk.inspected, desk.map);
  });
  auto snapshot = std::make_shared<const Snapshot>(run_->snapshot(inspected, map));
  at_desk([&](Desk& desk) { desk.snapshot.swap(snapshot); });
}

}  // namespace rotor::membrane
