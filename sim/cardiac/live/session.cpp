#include "sim/cardiac/live/session.hpp"

#include <utility>

#include "sim/cardiac/kernels/block_shape.hpp"
#include "sim/cardiac/live/failover.hpp"

namespace rotor::cardiac {
namespace {

constexpr double burst_seconds = window_sample_seconds;  // a frame may wait for two
constexpr double sample_interval = 0.4;                  // a few points on the upstroke of a beat

}  // namespace

Session::Session(Simulation simulation) : main_(std::move(simulation)) {
  pacer_.pace = main_.simulation().scenario().pace;
  begin_run();
}

void Session::restart_race() {
  if (!race_) return;
  const auto [first, second] = race_->kernels();
  race_.reset();
  race_ = Race(simulation(), first, second);
}

void Session::begin_run() {
  history_.clear();
  history_.set_budget(History::budget_on(simulation().tissue().backend()));
  traces_ = {};
  main_.forget_speed();
  after_jump();
  restart_race();
}

void Session::after_jump() {
  pacer_.forget_goal();
  last_sample_ = simulation().time();
  if (recording_) recording_->next = simulation().time();
  scan_tips();
}

void Session::load(const Scenario& scenario) {
  main_ = Runner(Simulation(scenario, simulation().setup()));
  pacer_.pace = scenario.pace;
  pacer_.set_running(true);
  begin_run();
}

bool Session::load(const SavedState& state) {
  const bool same_kernel = can_run(state.setup);
  Setup setup = BlockShape::of(state.setup).applied_to(simulation().setup());
  setup.precision = state.setup.precision;
  if (same_kernel) setup.kernel = state.setup.kernel;
  main_ = Runner(Simulation(state.checkpoint, setup));
  pacer_.pace = simulation().scenario().pace;
  set_running(false);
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
  const Backend& before = simulation().tissue().backend();
  change(main_.simulation());
  main_.forget_speed();
  if (const Backend& now = simulation().tissue().backend(); &now != &before)
    history_.set_budget(History::budget_on(now));
  restart_race();
}

bool Session::move_to_cpu() {
  history_.clear();
  race_.reset();
  bool kept = false;
  configure([&](Simulation& simulation) { kept = fall_back_to_cpu(simulation); });
  if (!kept) begin_run();
  return kept;
}

void Session::single_step() {
  set_running(false);
  if (race_ || !tip_scan_.finite) return;
  last_sample_ = -HUGE_VAL;  // however short the step, the traces show it
  take_burst(1, HUGE_VAL, nullptr);
}

void Session::rewind_to(double time, int offset) {
  race_.reset();
  scan_tips();
  if (tip_scan_.finite) history_.keep(simulation());
  const Checkpoint* const checkpoint = history_.nearest(time, offset);
  if (checkpoint == nullptr) return;
  set_running(false);
  if (tip_scan_.finite && checkpoint->run_state.time == simulation().time()) return;
  main_.simulation().return_to(*checkpoint);
  main_.forget_speed();
  after_jump();
}

void Session::start_race(const std::string& first_kernel, const std::string& second_kernel) {
  race_ = Race(simulation(), first_kernel, second_kernel);
  set_running(true);
}

void Session::record_every(std::optional<double> interval) {
  recording_.reset();
  pacer_.forget_goal();
  if (!interval) return;
  recording_ = {*interval, simulation().time()};
  race_.reset();
  set_running(true);
}

double Session::goal() const {
  return recording_ && pacer_.moving() ? recording_->next : pacer_.goal(simulation().time());
}

void Session::begin_frame(double seconds) {
  since_call_.restart();
  pacer_.begin_frame(seconds, simulation().time());
}

bool Session::suits(std::span<const Canvas> canvases) const {
  const auto suit = [](const Canvas& canvas, const Simulation& simulation) {
    const Tissue& tissue = simulation.tissue();
    return canvas.n == tissue.n() && (canvas.surface == 0 || !tissue.backend().traits.shares_host_memory);
  };
  if (!race_) return canvases.size() == 1 && suit(canvases[0], simulation());
  return canvases.size() == 2 && suit(canvases[0], race_->lanes()[0].runner.simulation()) &&
         suit(canvases[1], race_->lanes()[1].runner.simulation());
}

bool Session::work(std::span<const Canvas> canvases) {
  drew_recorded_frame_ = false;
  if (race_) {
    if (!canvases.empty()) race_->run_a_frame(pacer_.frame_time_units(), pacer_.frame_seconds(), canvases);
    return !canvases.empty();
  }

  const double time = simulation().time(), dt = simulation().run_state().scheme().dt;
  const double until = goal();
  long long steps = main_.steps_for(burst_seconds);
  if (!pacer_.full_speed()) {
    const int a_sample = static_cast<int>(std::clamp(sample_interval / dt, 1.0, 1e6));
    steps = std::min<long long>(steps, round_up(a_sample, simulation().layout().steps_per_pass));
  }

  // A frame shows the goal if that comes soon, and otherwise how far the run has got. Drawing a large grid on the CPU
  // is slow, and gets at most a quarter of the time.
  const bool arrives = time + static_cast<double>(steps - 1) * dt >= until;
  const bool overdue = (pacer_.full_speed() || since_call_.seconds() > 2 * burst_seconds) &&
                       since_drawing_.seconds() > 3 * drawing_seconds_;
  const bool draws = !canvases.empty() && (arrives || (overdue && !recording_));

  const Stopwatch clock;
  const double stepping_seconds = take_burst(steps, until, draws ? canvases.data() : nullptr);
  if (!draws) return false;
  scan_tips();
  drawing_seconds_ = simulation().tissue().backend().traits.shares_host_memory ? clock.seconds() - stepping_seconds : 0;
  since_drawing_.restart();
  if (pacer_.moving()) main_.measure_speed();
  drew_recorded_frame_ = recording_ && pacer_.moving() && recording_->take(simulation().time());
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
  // On a CPU even these bursts share the cores with the drawing.
  return main_.finish_burst(pacer_.full_speed() && !simulation.tissue().backend().traits.shares_host_memory);
}

void Session::scan_tips() {
  tip_scan_ = main_.simulation().tip_scan();
  if (!tip_scan_.finite) {
    set_running(false);
    return;
  }
  traces_.add_tip_count(simulation().time(), tip_scan_.tip_count);
  history_.offer(simulation());
}

Snapshot Session::snapshot() {
  const auto lane_of = [](const Runner& runner, const TipScan& tip_scan, double seconds_per_step, double race_seconds) {
    const Simulation& simulation = runner.simulation();
    return Snapshot::Lane{simulation.run_state(), simulation.setup(), simulation.layout(), tip_scan,
                          seconds_per_step,       race_seconds};
  };
  Snapshot snapshot{.running = pacer_.running(),
                    .full_speed = pacer_.full_speed(),
                    .pace = pacer_.pace,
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
    for (Race::Lane& lane : race_->lanes())
      snapshot.lanes.push_back(
          lane_of(lane.runner, lane.runner.simulation().tip_scan(), lane.seconds_per_step(), lane.seconds_spent));
    if (std::ranges::any_of(snapshot.lanes, [](const Snapshot::Lane& lane) { return !lane.tip_scan.finite; })) {
      set_running(false);
      snapshot.running = false;
      snapshot.blown_up = true;
    }
  } else {
    snapshot.lanes.push_back(lane_of(main_, tip_scan_, main_.seconds_per_step(), 0));
  }
  return snapshot;
}

}  // namespace rotor::cardiac
