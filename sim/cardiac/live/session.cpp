#include "sim/cardiac/live/session.hpp"

#include <utility>

namespace rotor::cardiac {
namespace {

constexpr double burst_seconds = 0.004;  // a frame may wait for two
constexpr double sample_interval = 0.4;  // a few points on the upstroke of a beat
constexpr double max_frame_seconds = 0.25;

}  // namespace

Session::Session(const Scenario& scenario, const Setup& setup) : main_(Simulation(scenario, setup)), history_(0) {
  pace_ = scenario.pace;
  begin_run();
}

void Session::restart_race() {
  if (!race_) return;
  const auto kernel_of = [this](int lane) { return race_->lanes()[lane].runner.simulation().setup().kernel; };
  const std::string first = kernel_of(0), second = kernel_of(1);
  race_.reset();
  race_ = Race(simulation(), first, second);
}

void Session::begin_run() {
  history_.clear();
  history_.set_budget(History::budget_at(simulation().tissue().place()));
  traces_ = {};
  main_.forget_speed();
  jumped();
  restart_race();
}

void Session::jumped() {
  paced_goal_ = next_record_ = last_sample_ = simulation().time();
  tip_scan();
}

void Session::load(const Scenario& scenario) {
  main_ = Runner(Simulation(scenario, simulation().setup()));
  pace_ = scenario.pace;
  running_ = true;
  begin_run();
}

bool Session::load(const SavedState& state) {
  const bool same_kernel = std::ranges::any_of(kernel_menu(), [&](const KernelInfo& kernel) {
    return kernel.name == state.setup.kernel && kernel.unavailable_reason(state.setup.precision).empty();
  });
  Setup setup = simulation().setup();
  setup.precision = state.setup.precision;
  setup.block = state.setup.block;
  if (same_kernel) setup.kernel = state.setup.kernel;
  main_ = Runner(Simulation(state.checkpoint, setup));
  pace_ = simulation().scenario().pace;
  running_ = false;
  begin_run();
  return same_kernel;
}

void Session::restart() {
  main_.simulation().restart();
  begin_run();
}

void Session::edit(const Edit& change) {
  if (!race_) return change(main_.simulation());
  for (Race::Lane& lane : race_->lanes()) change(lane.runner.simulation());
}

void Session::configure(const Edit& change) {
  const Place before = simulation().tissue().place();
  change(main_.simulation());
  main_.forget_speed();
  if (const Place now = simulation().tissue().place(); now != before) history_.set_budget(History::budget_at(now));
  restart_race();
}

bool Session::fall_back_to_cpu() {
  Setup setup = simulation().setup();
  setup.kernel = "cpu";
  history_.clear();
  race_.reset();
  try {
    configure([&](Simulation& simulation) { simulation.set_setup(setup); });
    return true;
  } catch (const std::runtime_error&) {
    constexpr int max_comfortable_grid = 1024;
    Scenario scenario = simulation().scenario();
    scenario.n = std::min(scenario.n, max_comfortable_grid);
    main_ = Runner(Simulation(scenario, setup));
    begin_run();
    return false;
  }
}

void Session::set_running(bool running) {
  running_ = running && tip_scan_.finite;
  paced_goal_ = simulation().time();
}

void Session::set_full_speed(bool full_speed) {
  full_speed_ = full_speed;
  paced_goal_ = simulation().time();
}

void Session::single_step() {
  running_ = false;
  if (race_ || !tip_scan_.finite) return;
  last_sample_ = -HUGE_VAL;  // however short the step, the traces show it
  take_burst(1, HUGE_VAL, nullptr);
}

void Session::rewind_to(double time) {
  race_.reset();
  tip_scan();
  if (tip_scan_.finite) history_.keep(simulation());
  const auto& checkpoints = history_.checkpoints();
  if (checkpoints.empty()) return;
  const Checkpoint& nearest = *std::ranges::min_element(
      checkpoints, {}, [&](const Checkpoint& m) { return std::abs(m.run_state.time - time); });
  running_ = false;
  if (tip_scan_.finite && nearest.run_state.time == simulation().time()) return;
  main_.simulation().return_to(nearest);
  main_.forget_speed();
  jumped();
}

void Session::rewind_by(int checkpoints) {
  rewind_to(simulation().time());
  const auto& kept = history_.checkpoints();
  if (kept.empty()) return;
  const auto here =
      std::ranges::lower_bound(kept, simulation().time(), {}, [](const Checkpoint& m) { return m.run_state.time; });
  rewind_to(
      kept[std::clamp(here - kept.begin() + checkpoints, std::ptrdiff_t{0}, std::ssize(kept) - 1)].run_state.time);
}

void Session::return_to_last_good() {
  if (history_.checkpoints().empty()) return restart();
  rewind_to(simulation().time());
}

void Session::start_race(const std::string& first_kernel, const std::string& second_kernel) {
  race_ = Race(simulation(), first_kernel, second_kernel);
  set_running(true);
}

void Session::record_every(std::optional<double> interval) {
  record_interval_ = interval;
  paced_goal_ = next_record_ = simulation().time();
  if (!interval) return;
  race_.reset();
  set_running(true);
}

double Session::goal() const {
  if (record_interval_) return next_record_;
  return full_speed_ ? HUGE_VAL : paced_goal_;
}

void Session::begin_frame(double seconds) {
  since_call_.restart();
  frame_time_units_ = moving() ? pace_ * std::min(seconds, max_frame_seconds) : 0;
  // A kernel that cannot keep up builds up no debt.
  paced_goal_ = std::min(paced_goal_ + frame_time_units_, simulation().time() + pace_ * max_frame_seconds);
}

bool Session::suits(std::span<const Canvas> canvases) const {
  const auto suit = [](const Canvas& canvas, const Simulation& simulation) {
    const Tissue& tissue = simulation.tissue();
    return canvas.n == tissue.n() && (canvas.surface == 0 || tissue.place() == Place::gpu);
  };
  if (!race_) return canvases.size() == 1 && suit(canvases[0], simulation());
  return canvases.size() == 2 && suit(canvases[0], race_->lanes()[0].runner.simulation()) &&
         suit(canvases[1], race_->lanes()[1].runner.simulation());
}

bool Session::work(std::span<const Canvas> canvases) {
  drew_recorded_frame_ = false;
  if (race_) {
    if (!canvases.empty()) race_->run_a_frame(!moving() ? 0 : full_speed_ ? HUGE_VAL : frame_time_units_, canvases);
    return !canvases.empty();
  }

  const double time = simulation().time(), dt = simulation().run_state().scheme().dt;
  const double until = moving() ? goal() : time;
  long long steps = main_.steps_for(burst_seconds);
  if (!full_speed_) {
    const int a_sample = static_cast<int>(std::clamp(sample_interval / dt, 1.0, 1e6));
    steps = std::min<long long>(steps, round_up(a_sample, simulation().layout().steps_per_pass));
  }

  // A frame shows the goal if that comes soon, and otherwise how far the run has got. Drawing a large grid on the CPU
  // is slow, and gets at most a quarter of the time.
  const bool arrives = time + static_cast<double>(steps - 1) * dt >= until;
  const bool overdue =
      (full_speed_ || since_call_.seconds() > 2 * burst_seconds) && since_drawing_.seconds() > 3 * drawing_seconds_;
  const bool draws = !canvases.empty() && (arrives || (overdue && !record_interval_));

  const Stopwatch clock;
  const double stepping_seconds = take_burst(steps, until, draws ? canvases.data() : nullptr);
  if (!draws) return false;
  tip_scan();
  drawing_seconds_ = simulation().tissue().place() == Place::host ? clock.seconds() - stepping_seconds : 0;
  since_drawing_.restart();
  if (record_interval_ && moving() && simulation().time() >= next_record_) {
    drew_recorded_frame_ = true;
    next_record_ += *record_interval_;
  }
  return true;
}

double Session::take_burst(long long steps, double until, const Canvas* canvas) {
  Simulation& simulation = main_.simulation();
  const long long before = simulation.run_state().steps;
  if (until > simulation.time()) {
    history_.drop_after(simulation.time());
    traces_.drop_after(simulation.time());
  }
  main_.start_burst(steps, until, canvas);
  const long long taken = simulation.run_state().steps - before;
  if (taken > 0 && (canvas != nullptr || simulation.time() - last_sample_ >= 0.9 * sample_interval)) {
    traces_.add(last_sample_ = simulation.time(), simulation.signals(), simulation.scenario().probes);
  }
  cell_updates_ += static_cast<double>(taken) * simulation.tissue().n() * simulation.tissue().n();
  return main_.finish_burst();
}

void Session::tip_scan() {
  tip_scan_ = main_.simulation().tip_scan();
  if (!tip_scan_.finite) {
    running_ = false;
    return;
  }
  traces_.add_tip_count(simulation().time(), tip_scan_.tip_count);
  history_.offer(simulation());
}

Snapshot Session::snapshot() {
  const auto lane_of = [](const Runner& runner, const TipScan& tip_scan, double race_seconds) {
    const Simulation& simulation = runner.simulation();
    return Snapshot::Lane{simulation.run_state(),    simulation.setup(), simulation.layout(), tip_scan,
                          runner.seconds_per_step(), race_seconds};
  };
  Snapshot snapshot{.running = running_,
                    .full_speed = full_speed_,
                    .pace = pace_,
                    .blown_up = !tip_scan_.finite,
                    .is_recorded_frame = std::exchange(drew_recorded_frame_, false),
                    .cell_updates = cell_updates_,
                    .history_bytes = history_.bytes(),
                    .history_budget = history_.budget(),
                    .recent_samples = traces_.between(simulation().time() - Snapshot::recent_time, simulation().time()),
                    .tip_counts = traces_.tip_counts()};
  for (const Checkpoint& checkpoint : history_.checkpoints())
    snapshot.checkpoint_times.push_back(checkpoint.run_state.time);
  if (race_) {
    snapshot.race_start = race_->start_time();
    for (auto& [runner, seconds] : race_->lanes())
      snapshot.lanes.push_back(lane_of(runner, runner.simulation().tip_scan(), seconds));
    if (std::ranges::any_of(snapshot.lanes, [](const Snapshot::Lane& lane) { return !lane.tip_scan.finite; })) {
      snapshot.running = running_ = false;
      snapshot.blown_up = true;
    }
  } else {
    snapshot.lanes.push_back(lane_of(main_, tip_scan_, 0));
  }
  return snapshot;
}

}  // namespace rotor::cardiac
