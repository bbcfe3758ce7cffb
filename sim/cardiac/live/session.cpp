#include "sim/cardiac/live/session.hpp"

#include <utility>

#include "sim/cardiac/kernels/block_shape.hpp"
#include "sim/cardiac/live/failover.hpp"
#include "sim/cardiac/model/cell_model.hpp"

namespace rotor::cardiac {
namespace {

constexpr double burst_seconds = window_sample_seconds;  // a frame may wait for two

}  // namespace

Session::Session(Simulation simulation) : main_(std::move(simulation)) {
  pacer_.pace = main_.simulation().scenario().pace;
  begin_run();
}

// A few points on the upstroke of a beat.
double Session::sample_interval() const {
  const Scenario& scenario = simulation().scenario();
  return scenario.model ? 0.1 * scenario.scales().time : 0.4;
}

// Counted from the last sample, so that the short bursts of a busy computer do not move the next one.
int Session::steps_to_sample() const {
  const double dt = simulation().run_state().dt();
  const double between = std::floor(std::clamp(sample_interval() / dt, 1.0, 1e6));
  return static_cast<int>(std::clamp(between - std::round((simulation().time() - last_sample_) / dt), 0.0, between));
}

void Session::restart_race() {
  if (simulation().scenario().model) race_.reset();
  if (!race_) return;
  const auto [first, second] = race_->kernels();
  race_.reset();
  race_ = Race(simulation(), first, second);
}

void Session::begin_run() {
  history_.clear();
  history_.set_budget(History::budget_on(simulation().tissue().backend()));
  traces_ = {};
  space_time_ = {};
  last_good_model_.forget();
  if (simulation().scenario().model) last_good_model_.remember(simulation());
  main_.forget_speed();
  after_jump();
  restart_race();
}

void Session::after_jump() {
  pacer_.forget_goal();
  layer_painter_.forget();
  last_sample_ = simulation().time();
  if (recording_) recording_->next = simulation().time();
  scan_tips();
}

Setup Session::setup_for(const Scenario& scenario, Setup setup) {
  if (!find_kernel(setup.kernel).is_a_users() || (scenario.scars.empty() && !scenario.model)) return setup;
  const std::string users = std::exchange(setup.kernel, "auto");
  notes_.push_back(fmt::format("{} knows no {}, so {} takes over.", users, scenario.model ? "other model" : "scars",
                               kernel_for(scenario, setup).name));
  return setup;
}

void Session::load(const Scenario& scenario) {
  main_ = Runner(Simulation(scenario, setup_for(scenario, simulation().setup())));
  undo_stack_ = {};
  is_edited_ = false;
  loaded_n_ = simulation().scenario().n;
  pacer_.pace = scenario.pace;
  pacer_.stop_at.reset();
  pacer_.set_running(true);
  begin_run();
}

bool Session::load(const SavedState& state) {
  const bool same_kernel = can_run(state.setup);
  Setup setup = BlockShape::of(state.setup).applied_to(simulation().setup());
  setup.precision = state.setup.precision;
  if (same_kernel) setup.kernel = state.setup.kernel;
  main_ = Runner(Simulation(state.checkpoint, setup_for(*state.checkpoint.run_state.scenario, setup)));
  undo_stack_ = {};
  is_edited_ = true;
  loaded_n_ = simulation().scenario().n;
  pacer_.pace = simulation().scenario().pace;
  pacer_.stop_at.reset();
  set_running(false);
  begin_run();
  return same_kernel;
}

void Session::restart() {
  main_.simulation().restart();
  begin_run();
}

void Session::swap_with(Session& other) {
  other.pacer_.suspended = pacer_.suspended;
  std::swap(*this, other);
}

void Session::edit(const Edit& change) {
  is_edited_ = true;
  if (!race_) return change(main_.simulation());
  for (Race::Lane& lane : race_->lanes()) change(lane.runner.simulation());
}

void Session::configure(const Edit& change) {
  const Backend& before = simulation().tissue().backend();
  change(main_.simulation());
  main_.forget_speed();
  layer_painter_.forget();
  if (const Backend& now = simulation().tissue().backend(); &now != &before)
    history_.set_budget(History::budget_on(now));
  restart_race();
}

void Session::change_model(const Dynamics& dynamics, double longest_dt) {
  is_edited_ = true;
  race_.reset();
  if (!tip_scan_.finite) return_to_last_good();
  last_good_model_.remember(simulation());
  const std::optional<Dynamics>& old = simulation().scenario().model;
  if (old && old->cell == dynamics.cell) return main_.simulation().set_model(dynamics, longest_dt);
  const double old_scale = simulation().scenario().scales().time;
  configure([&](Simulation& simulation) {
    Scenario changed = simulation.scenario();
    changed.model = dynamics;
    if (const Setup setup = setup_for(changed, simulation.setup()); setup != simulation.setup())
      simulation.set_setup(setup);
    simulation.set_model(dynamics, longest_dt);
  });
  pacer_.pace *= simulation().scenario().scales().time / old_scale;
  scan_tips();
}

void Session::set_fibres(const Fibres& fibres) {
  if (const Scenario& scenario = simulation().scenario(); !scenario.model) {
    if (fibres.are_isotropic()) return;
    const ModelChange from_equations = edited_model(scenario, equations_of(scenario));
    change_model(from_equations.dynamics, from_equations.longest_dt);
  }
  is_edited_ = true;
  main_.simulation().set_fibres(fibres);
  main_.forget_speed();
}

bool Session::recover_from_blow_up() {
  std::optional<BlowUpReport> report = last_good_model_.recover(main_.simulation());
  if (!report) return false;
  blow_ups_.push_back(std::move(*report));
  history_.drop_after(simulation().time());
  traces_.drop_after(simulation().time());
  main_.forget_speed();
  after_jump();
  return true;
}

void Session::show(const Layer& layer) {
  if (layer != layer_painter_.layer()) layer_painter_.choose(layer);
}

bool Session::move_to_cpu() {
  history_.clear();
  last_good_model_.forget();
  layer_painter_.forget();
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
  last_good_model_.after_rewind(simulation());
  main_.forget_speed();
  after_jump();
}

void Session::go_on() {
  const bool at_the_end =
      history_.checkpoints().empty() || history_.checkpoints().back().run_state.time <= simulation().time();
  at_the_end && !pacer_.running() ? set_running(true) : rewind_by(1);
}

// A run stops up to a step late.
const Checkpoint* Session::checkpoint_before(double time) const {
  const Checkpoint* kept = nullptr;
  for (const Checkpoint& checkpoint : history_.checkpoints()) {
    if (checkpoint.run_state.time < time + simulation().run_state().dt()) kept = &checkpoint;
  }
  return kept;
}

void Session::go_to(double time) {
  race_.reset();
  if (simulation().time() >= time + simulation().run_state().dt()) {
    const Checkpoint* const kept = checkpoint_before(time);
    kept != nullptr ? rewind_to(kept->run_state.time) : restart();
  }
  pacer_.stop_at = time;
  if (tip_scan_.finite && simulation().time() < time) return pacer_.hurry_to(time);
  set_running(false);
}

Simulation Session::copy_before(double time) const {
  const Simulation& present = simulation();
  const Checkpoint* const kept = checkpoint_before(time);
  if (present.time() < time + present.run_state().dt() && (kept == nullptr || kept->run_state.time <= present.time()))
    return {present.checkpoint(present.tissue().backend()), present.setup()};
  return kept != nullptr ? Simulation(*kept, present.setup()) : Simulation(present.scenario(), present.setup());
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
  const double now = simulation().time(), goal = recording_ && pacer_.moving() ? recording_->next : pacer_.goal(now);
  return pacer_.stop_at > now ? std::min(goal, *pacer_.stop_at) : goal;
}

void Session::begin_frame(double seconds) {
  since_call_.restart();
  pacer_.begin_frame(seconds, simulation().time());
}

bool Session::suits(std::span<const Canvas> canvases) const {
  const auto suit = [](const Canvas& canvas, const Simulation& simulation) {
    const Tissue& tissue = simulation.tissue();
    return canvas.n == tissue.n() &&
           canvas.volume == (tissue.anatomy() ? std::optional(tissue.extent()) : std::nullopt) &&
           (canvas.surface == 0 || !tissue.backend().traits.shares_host_memory);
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

  const double time = simulation().time(), dt = simulation().run_state().dt();
  const double until = goal();
  long long steps = main_.steps_for(burst_seconds);
  if (!pacer_.full_speed() || layer_painter_.layer().kind == Layer::Kind::activation)
    steps = std::min<long long>(steps, round_up(std::max(steps_to_sample(), 1), simulation().layout().steps_per_pass));

  // A frame shows the goal if that comes soon, and otherwise how far the run has got. Drawing a large grid on the CPU
  // is slow, and gets at most a quarter of the time.
  const bool arrives = time + static_cast<double>(steps - 1) * dt >= until;
  const bool overdue = (pacer_.full_speed() || since_call_.seconds() > 2 * burst_seconds) &&
                       since_drawing_.seconds() > 3 * drawing_seconds_;
  const bool draws = !canvases.empty() && (arrives || (overdue && !recording_));

  const Stopwatch clock;
  const double stepping_seconds = take_burst(steps, until, draws ? canvases.data() : nullptr);
  if (pacer_.stop_at > time && pacer_.stop_at <= simulation().time()) set_running(false);
  if (!draws) return false;
  const bool was_running = pacer_.running();
  scan_tips();
  if (!tip_scan_.finite && recover_from_blow_up()) {
    set_running(was_running);
    return false;
  }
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
  const bool shows_potential = layer_painter_.layer().kind == Layer::Kind::potential;
  main_.start_burst(steps, until, shows_potential ? canvas : nullptr);
  layer_painter_.observe(simulation);
  if (canvas != nullptr && !shows_potential) layer_painter_.draw(simulation, *canvas);
  const long long taken = simulation.run_state().steps - before;
  if (taken > 0 && (canvas != nullptr || steps_to_sample() == 0)) {
    traces_.add(last_sample_ = simulation.time(), simulation.signals(), simulation.scenario().probes);
    space_time_.observe(simulation);
  }
  cell_updates_ += static_cast<double>(taken) * static_cast<double>(simulation.tissue().cells());
  // On a CPU even these bursts share the cores with the drawing.
  return main_.finish_burst(pacer_.full_speed() && !simulation.tissue().backend().traits.shares_host_memory);
}

void Session::scan_tips() {
  tip_scan_ = main_.simulation().tip_scan();
  if (!tip_scan_.finite) {
    set_running(false);
    return;
  }
  traces_.add_tip_count(simulation().time(), tip_scan_.tip_count,
                        tip_scan_.filament_length * simulation().scenario().length);
  history_.offer(simulation());
}

Snapshot Session::snapshot() {
  const auto lane_of = [](const Runner& runner, const TipScan& tip_scan, double seconds_per_step, double race_seconds) {
    const Simulation& simulation = runner.simulation();
    return Snapshot::Lane{simulation.run_state(), simulation.setup(), simulation.layout(),        tip_scan,
                          seconds_per_step,       race_seconds,       simulation.tissue().cells()};
  };
  const Scenario& scenario = simulation().scenario();
  const double now = simulation().time();
  Snapshot snapshot{.running = pacer_.running(),
                    .full_speed = pacer_.full_speed(),
                    .pace = pacer_.pace,
                    .stop_at = pacer_.stop_at,
                    .is_hurrying = pacer_.is_hurrying(now),
                    .is_edited = is_edited_,
                    .loaded_n = loaded_n_,
                    .blown_up = !tip_scan_.finite,
                    .is_recorded_frame = std::exchange(drew_recorded_frame_, false),
                    .cell_updates = cell_updates_,
                    .history_bytes = history_.bytes(),
                    .history_budget = history_.budget(),
                    .recent_samples = traces_.between(now - recent_time(scenario), now),
                    .tip_counts = traces_.tip_counts(),
                    .layer = race_ ? Layer{} : layer_painter_.layer(),
                    .layer_span = layer_painter_.span(),
                    .blow_ups = std::exchange(blow_ups_, {}),
                    .notes = std::exchange(notes_, {}),
                    .analysing = analysing_};
  if (analysing_) {
    const std::vector<Sample> samples = traces_.between(now - 1.5 * recent_time(scenario), now);
    for (int probe = 0; probe < std::ssize(scenario.probes); ++probe)
      snapshot.beats[probe] = find_beats(samples, probe, scenario);
    snapshot.space_time = space_time_.plot(now);
  }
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
