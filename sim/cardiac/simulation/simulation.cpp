#include "sim/cardiac/simulation/simulation.hpp"

#include "support/error.hpp"

namespace rotor::cardiac {
namespace {

// Keeps one launch short enough for a GPU that also draws the desktop.
constexpr int max_steps_per_call = 4096;

Setup checked(Setup setup) {
  setup.kernel = require_kernel(setup.kernel, setup.precision).name;
  return setup;
}

// A tissue that is ready to step: at rest, or with the wave of another.
Tissue working_tissue(int n, const Setup& setup, const Tissue* wave = nullptr) {
  const Backend& backend = *find_kernel(setup.kernel).backend;
  Tissue::check_fits(n, setup.precision, backend);
  Tissue tissue = wave != nullptr ? wave->converted(n, setup.precision, backend) : Tissue(n, setup.precision, backend);
  tissue.prepare_to_step();
  return tissue;
}

RunState initial_run_state(std::shared_ptr<const Scenario> scenario) { return {.scenario = std::move(scenario)}; }

}  // namespace

Parameters RunState::parameters() const {
  const double share = std::floor(time - easing_since) / easing_time;
  if (share >= 1) return scenario->parameters;
  Parameters eased;
  for (const ParameterInfo& info : parameter_table) {
    eased.*info.member = std::lerp(eased_from.*info.member, scenario->parameters.*info.member, share);
  }
  return eased;
}

double RunState::next_event() const {
  double next = time - easing_since < easing_time ? std::floor(time) + 1 : HUGE_VAL;
  for (const Stimulus& stimulus : scenario->stimuli) next = std::min(next, stimulus.next_after(time));
  return next;
}

Simulation::Simulation(const Scenario& scenario, const Setup& setup)
    : setup_(checked(setup)),
      run_state_(initial_run_state(std::make_shared<Scenario>(scenario))),
      tissue_(working_tissue(scenario.n, setup_)),
      stepper_(kernel().make(setup_)) {
  lay_out_start();
}

Simulation::Simulation(const Checkpoint& checkpoint, const Setup& setup)
    : setup_(checked(setup)),
      run_state_(checkpoint.run_state),
      tissue_(working_tissue(checkpoint.tissue.n(), setup_, &checkpoint.tissue)),
      stepper_(kernel().make(setup_)) {}

void Simulation::lay_out_start() {
  if (scenario().start == Scenario::Start::crossed) {
    stimulate(Shape::box({0.5, 0}, {1, 1}));
    tissue_.paint(Shape::box({0, 0.5}, {1, 1}), Paint::set_r, scenario().start_r);
  }
  paint_scenario_scars();
}

void Simulation::paint_scenario_scars() {
  for (const auto& [shape, erase] : scenario().scars) tissue_.paint(shape, erase ? Paint::heal : Paint::scar);
}

void Simulation::restart() {
  run_state_ = initial_run_state(run_state_.scenario);
  tissue_.remove_scar();
  tissue_.paint(Shape::everything(), Paint::set_e, 0);
  tissue_.paint(Shape::everything(), Paint::set_r, 0);
  lay_out_start();
}

void Simulation::return_to(const Checkpoint& checkpoint) {
  tissue_ = working_tissue(checkpoint.tissue.n(), setup_, &checkpoint.tissue);
  run_state_ = checkpoint.run_state;
}

void Simulation::fire_due_stimuli() {
  for (const Stimulus& stimulus : scenario().stimuli) {
    if (stimulus.next_after(run_state_.stimulated_until) <= run_state_.time) stimulate(stimulus.shape);
  }
  run_state_.stimulated_until = run_state_.time;
}

long long Simulation::advance(long long max_steps, double until, Surface surface) {
  long long taken = 0;
  while (taken < max_steps && run_state_.time < until) {
    fire_due_stimuli();
    const Scheme scheme = run_state_.scheme();
    const double stop = std::min(until, run_state_.next_event());
    const long long allowed = std::min<long long>(max_steps - taken, max_steps_per_call);
    double time = run_state_.time;
    int steps = 0;
    for (; steps < allowed && time < stop; ++steps) time += scheme.dt;

    taken += steps;
    const bool last = taken == max_steps || time >= until;
    stepper_->advance(tissue_, scheme, steps, last ? surface : 0);
    run_state_.time = time;
    run_state_.steps += steps;
  }
  return taken;
}

void Simulation::set_setup(const Setup& wanted) {
  const Setup setup = checked(wanted);
  const KernelInfo& version = find_kernel(setup.kernel);
  std::unique_ptr<Stepper> stepper = version.make(setup);
  if (version.backend != &tissue_.backend() || setup.precision != tissue_.precision()) {
    tissue_ = working_tissue(tissue_.n(), setup, &tissue_);
  }
  stepper_ = std::move(stepper);
  setup_ = setup;
}

// Snapshots and earlier checkpoints share the scenario, so an edit works on a copy.
Scenario& Simulation::edit_scenario() {
  const auto copy = std::make_shared<Scenario>(scenario());
  run_state_.scenario = copy;
  return *copy;
}

void Simulation::set_grid_size(int n) {
  if (n == tissue_.n()) return;
  tissue_ = working_tissue(n, setup_, &tissue_);
  edit_scenario().n = n;
  paint_scenario_scars();  // resampling alone can miss a thin wall
}

void Simulation::ease_parameters_to(const Parameters& parameters) {
  for (const ParameterInfo& info : parameter_table) {
    const double value = parameters.*info.member;
    if (!(value >= info.low && value <= info.high)) {
      refuse("{} must be from {} to {}, not {}", info.name, info.low, info.high, value);
    }
  }
  run_state_.eased_from = run_state_.parameters();
  run_state_.easing_since = std::floor(run_state_.time);
  edit_scenario().parameters = parameters;
}

void Simulation::paint_scar(const ScarStroke& stroke) {
  if (stroke.erase && !tissue_.has_scar()) return;
  if (std::ssize(scenario().scars) == Scenario::max_scar_strokes) {
    refuse("a scenario holds at most {} strokes of scar; clear the scars to paint again", Scenario::max_scar_strokes);
  }
  tissue_.paint(stroke.shape, stroke.erase ? Paint::heal : Paint::scar);
  edit_scenario().scars.push_back(stroke);
  // Kernels are faster with no mask at all.
  if (stroke.erase && diagnostics_.scar_cells(tissue_) == 0) remove_scars();
}

void Simulation::remove_scars() {
  tissue_.remove_scar();
  edit_scenario().scars.clear();
}

void Simulation::add_pacemaker(const Shape& shape, double period) {
  if (std::ssize(scenario().stimuli) == Scenario::max_stimuli) {
    refuse("a scenario holds at most {} stimuli", Scenario::max_stimuli);
  }
  stimulate(shape);
  edit_scenario().stimuli.push_back({shape, std::fmod(run_state_.time, period), period});
}

void Simulation::set_stimuli(std::vector<Stimulus> stimuli) { edit_scenario().stimuli = std::move(stimuli); }

void Simulation::set_probes(std::vector<Point> probes) {
  if (std::ssize(probes) > max_probes) refuse("there may be at most {} probes", max_probes);
  edit_scenario().probes = std::move(probes);
}

}  // namespace rotor::cardiac
