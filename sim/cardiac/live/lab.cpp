#include "sim/cardiac/live/lab.hpp"

#include <utility>

namespace rotor::cardiac {
namespace {

constexpr double burst_seconds = 0.004;  // a frame may wait for two
constexpr double sample_interval = 0.4;  // a few points on the upstroke of a beat
constexpr double longest_frame_seconds = 0.25;

}  // namespace

Lab::Lab(const Scenario& scenario, const Setup& setup) : main_(Simulation(scenario, setup)), history_(0) {
  pace_ = scenario.pace;
  begin_run();
}

void Lab::restart_race() {
  if (!race_) return;
  const auto kernel_of = [this](int lane) { return race_->lanes()[lane].runner.simulation().setup().kernel; };
  const std::string first = kernel_of(0), second = kernel_of(1);
  race_.reset();
  race_ = Race(simulation(), first, second);
}

void Lab::begin_run() {
  history_.clear();
  history_.set_budget(History::budget_at(simulation().tissue().place()));
  traces_ = {};
  main_.forget_speed();
  jumped();
  restart_race();
}

void Lab::jumped() {
  paced_goal_ = next_record_ = last_sample_ = simulation().time();
  survey();
}

void Lab::load(const Scenario& scenario) {
  main_ = Runner(Simulation(scenario, simulation().setup()));
  pace_ = scenario.pace;
  running_ = true;
  begin_run();
}

bool Lab::load(const SavedState& state) {
  const bool same_kernel = std::ranges::any_of(kernel_menu(), [&](const KernelVersion& kernel) {
    return kernel.name == state.setup.kernel && kernel.unavailable_reason(state.setup.precision).empty();
  });
  Setup setup = simulation().setup();
  setup.precision = state.setup.precision;
  setup.block = state.setup.block;
  if (same_kernel) setup.kernel = state.setup.kernel;
  main_ = Runner(Simulation(state.moment, setup));
  pace_ = simulation().scenario().pace;
  running_ = false;
  begin_run();
  return same_kernel;
}

void Lab::restart() {
  main_.simulation().restart();
  begin_run();
}

void Lab::edit(const Edit& change) {
  if (!race_) return change(main_.simulation());
  for (Race::Lane& lane : race_->lanes()) change(lane.runner.simulation());
}

void Lab::configure(const Edit& change) {
  const Place before = simulation().tissue().place();
  change(main_.simulation());
  main_.forget_speed();
  if (const Place now = simulation().tissue().place(); now != before) history_.set_budget(History::budget_at(now));
  restart_race();
}

bool Lab::fall_back_to_cpu() {
  Setup setup = simulation().setup();
  setup.kernel = "cpu";
  history_.clear();
  race_.reset();
  try {
    configure([&](Simulation& simulation) { simulation.set_setup(setup); });
    return true;
  } catch (const std::runtime_error&) {
    constexpr int largest_comfortable_grid = 1024;
    Scenario scenario = simulation().scenario();
    scenario.n = std::min(scenario.n, largest_comfortable_grid);
    main_ = Runner(Simulation(scenario, setup));
    begin_run();
    return false;
  }
}

void Lab::set_running(bool running) {
  running_ = running && survey_.finite;
  paced_goal_ = simulation().time();
}

void Lab::set_flat_out(bool flat_out) {
  flat_out_ = flat_out;
  paced_goal_ = simulation().time();
}

void Lab::single_step() {
  running_ = false;
  if (race_ || !survey_.finite) return;
  last_sample_ = -HUGE_VAL;  // however short the step, the traces show it
  take_burst(1, HUGE_VAL, nullptr);
}

void Lab::rewind_to(double time) {
  race_.reset();
  survey();
  if (survey_.finite) history_.keep(simulation());
  const auto& moments = history_.moments();
  if (moments.empty()) return;
  const Moment& nearest =
      *std::ranges::min_element(moments, {}, [&](const Moment& m) { return std::abs(m.course.time - time); });
  running_ = false;
  if (survey_.finite && nearest.course.time == simulation().time()) return;
  main_.simulation().return_to(nearest);
  main_.forget_speed();
  jumped();
}

void Lab::rewind_by(int moments) {
  rewind_to(simulation().time());
  const auto& kept = history_.moments();
  if (kept.empty()) return;
  const auto here =
      std::ranges::lower_bound(kept, simulation().time(), {}, [](const Moment& m) { return m.course.time; });
  rewind_to(kept[std::clamp(here - kept.begin() + moments, std::ptrdiff_t{0}, std::ssize(kept) - 1)].course.time);
}

void Lab::return_to_last_good() {
  if (history_.moments().empty()) return restart();
  rewind_to(simulation().time());
}

void Lab::start_race(const std::string& first_kernel, const std::string& second_kernel) {
  race_ = Race(simulation(), first_kernel, second_kernel);
  set_running(true);
}

void Lab::record_every(std::optional<double> interval) {
  record_interval_ = interval;
  paced_goal_ = next_record_ = simulation().time();
  if (!interval) return;
  race_.reset();
  set_running(true);
}

double Lab::goal() const {
  if (record_interval_) return next_record_;
  return flat_out_ ? HUGE_VAL : paced_goal_;
}

void Lab::begin_frame(double seconds) {
  since_call_.restart();
  frame_time_units_ = moving() ? pace_ * std::min(seconds, longest_frame_seconds) : 0;
  // A kernel that cannot keep up builds up no debt.
  paced_goal_ = std::min(paced_goal_ + frame_time_units_, simulation().time() + pace_ * longest_frame_seconds);
}

bool Lab::suits(std::span<const Canvas> canvases) const {
  const auto suit = [](const Canvas& canvas, const Simulation& simulation) {
    const Tissue& tissue = simulation.tissue();
    return canvas.n == tissue.n() && (canvas.surface == 0 || tissue.place() == Place::gpu);
  };
  if (!race_) return canvases.size() == 1 && suit(canvases[0], simulation());
  return canvases.size() == 2 && suit(canvases[0], race_->lanes()[0].runner.simulation()) &&
         suit(canvases[1], race_->lanes()[1].runner.simulation());
}

bool Lab::work(std::span<const Canvas> canvases) {
  drew_recorded_frame_ = false;
  if (race_) {
    if (!canvases.empty()) race_->run_a_frame(!moving() ? 0 : flat_out_ ? HUGE_VAL : frame_time_units_, canvases);
    return !canvases.empty();
  }

  const double time = simulation().time(), dt = simulation().course().scheme().dt;
  const double until = moving() ? goal() : time;
  long long steps = main_.steps_for(burst_seconds);
  if (!flat_out_) {
    const int a_sample = static_cast<int>(std::clamp(sample_interval / dt, 1.0, 1e6));
    steps = std::min<long long>(steps, round_up(a_sample, simulation().anatomy().steps_per_pass));
  }

  // A frame shows the goal if that comes soon, and otherwise how far the run has got. Drawing a large grid on the CPU
  // is slow, and gets at most a quarter of the time.
  const bool arrives = time + static_cast<double>(steps - 1) * dt >= until;
  const bool overdue =
      (flat_out_ || since_call_.seconds() > 2 * burst_seconds) && since_drawing_.seconds() > 3 * drawing_seconds_;
  const bool draws = !canvases.empty() && (arrives || (overdue && !record_interval_));

  const Stopwatch clock;
  const double stepping_seconds = take_burst(steps, until, draws ? canvases.data() : nullptr);
  if (!draws) return false;
  survey();
  drawing_seconds_ = simulation().tissue().place() == Place::host ? clock.seconds() - stepping_seconds : 0;
  since_drawing_.restart();
  if (record_interval_ && moving() && simulation().time() >= next_record_) {
    drew_recorded_frame_ = true;
    next_record_ += *record_interval_;
  }
  return true;
}

double Lab::take_burst(long long steps, double until, const Canvas* canvas) {
  Simulation& simulation = main_.simulation();
  const long long before = simulation.course().steps;
  if (until > simulation.time()) {
    history_.drop_after(simulation.time());
    traces_.drop_after(simulation.time());
  }
  main_.start_burst(steps, until, canvas);
  const long long taken = simulation.course().steps - before;
  if (taken > 0 && (canvas != nullptr || simulation.time() - last_sample_ >= 0.9 * sample_interval)) {
    traces_.add(last_sample_ = simulation.time(), simulation.vitals(), simulation.scenario().probes);
  }
  cell_updates_ += static_cast<double>(taken) * simulation.tissue().n() * simulation.tissue().n();
  return main_.finish_burst();
}

void Lab::survey() {
  survey_ = main_.simulation().survey();
  if (!survey_.finite) {
    running_ = false;
    return;
  }
  traces_.add_tip_count(simulation().time(), survey_.tip_count);
  history_.offer(simulation());
}

Snapshot Lab::snapshot() {
  const auto lane_of = [](const Runner& runner, const Survey& survey, double race_seconds) {
    const Simulation& simulation = runner.simulation();
    return Snapshot::Lane{simulation.course(),       simulation.setup(), simulation.anatomy(), survey,
                          runner.seconds_per_step(), race_seconds};
  };
  Snapshot snapshot{.running = running_,
                    .flat_out = flat_out_,
                    .pace = pace_,
                    .blown_up = !survey_.finite,
                    .is_recorded_frame = std::exchange(drew_recorded_frame_, false),
                    .cell_updates = cell_updates_,
                    .history_bytes = history_.bytes(),
                    .history_budget = history_.budget(),
                    .recent_samples = traces_.between(simulation().time() - Snapshot::recent_time, simulation().time()),
                    .tip_counts = traces_.tip_counts()};
  for (const Moment& moment : history_.moments()) snapshot.moment_times.push_back(moment.course.time);
  if (race_) {
    snapshot.race_start = race_->start_time();
    for (auto& [runner, seconds] : race_->lanes())
      snapshot.lanes.push_back(lane_of(runner, runner.simulation().survey(), seconds));
    if (std::ranges::any_of(snapshot.lanes, [](const Snapshot::Lane& lane) { return !lane.survey.finite; })) {
      snapshot.running = running_ = false;
      snapshot.blown_up = true;
    }
  } else {
    snapshot.lanes.push_back(lane_of(main_, survey_, 0));
  }
  return snapshot;
}

}  // namespace rotor::cardiac
