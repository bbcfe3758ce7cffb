#include "sim/cardiac/simulation/simulation.hpp"

#include <utility>

#include "sim/cardiac/model/cell_model.hpp"
#include "sim/cardiac/simulation/start.hpp"
#include "support/error.hpp"

namespace rotor::cardiac {
namespace {

// Keeps one launch short enough for a GPU that also draws the desktop.
constexpr int max_steps_per_call = 4096;

void check_knows_scars(const Setup& setup) {
  if (find_kernel(setup.kernel).is_a_users())
    refuse("{} is given no map of scars; choose one of Rotor's versions first", setup.kernel);
}

Setup checked(Setup setup, const Scenario& scenario) {
  const KernelInfo& kernel = require_kernel(setup.kernel, setup.precision);
  setup.kernel = kernel.name;
  if (!scenario.scars.empty()) check_knows_scars(setup);
  if (scenario.model && kernel.is_a_users())
    refuse("{} computes Aliev-Panfilov, and this tissue is {}", kernel.name, scenario.model_title());
  return setup;
}

// A tissue that is ready to step: at rest, or with the wave of another.
Tissue working_tissue(const Scenario& scenario, int n, const Setup& setup, const Tissue* wave = nullptr) {
  const Backend& backend = *kernel_for(scenario, setup).backend;
  Tissue::check_fits(n, setup.precision, backend, scenario.fields().size(), scenario.anatomy);
  Tissue tissue = wave != nullptr ? wave->converted(n, setup.precision, backend)
                                  : Tissue(n, setup.precision, backend, scenario.fields(), scenario.anatomy);
  tissue.prepare_to_step();
  return tissue;
}

const CellModel* cell_of(const Scenario& scenario) { return scenario.model ? scenario.model->cell.get() : nullptr; }

// Steps of 0.1 must reach 100 after a thousand, and not just short of it.
double after_chosen_step(double time, double dt) {
  constexpr double ticks = 1e9;
  return dt * ticks < 1e4 ? time + dt : std::round((time + dt) * ticks) / ticks;
}

// Once it is chosen, the grid stays, wherever the run moves.
std::shared_ptr<const Scenario> with_grid_for(Scenario scenario, const Setup& setup) {
  const std::optional<int> cpu_n = std::exchange(scenario.cpu_n, std::nullopt);
  if (cpu_n && kernel_for(scenario, setup).backend == &host_backend()) scenario.n = *cpu_n;
  return std::make_shared<Scenario>(std::move(scenario));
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

double RunState::dt() const {
  if (!scenario->model) return scheme().dt;
  // The mean along the axes of a sheet that would be as stiff.
  const double diffusion = scenario->model->diffusion * (1 + (scenario->anatomy ? 2 : 1) * scenario->fibres.across) / 2;
  return std::min(scenario->longest_dt, 0.8 * cell::diffusion_step_limit(diffusion, scenario->dx()));
}

double RunState::next_event() const {
  double next = time - easing_since < easing_time ? std::floor(time) + 1 : HUGE_VAL;
  for (const Stimulus& stimulus : scenario->stimuli)
    next = std::min({next, stimulus.next_after(time), stimulus.next_end_after(time)});
  return next;
}

long long RunState::advance(long long max_steps, double until, const std::function<void(const Shape&)>& stimulate,
                            const std::function<void(int, bool)>& take_steps) {
  long long taken = 0;
  while (taken < max_steps && time < until) {
    for (const Stimulus& stimulus : scenario->stimuli) {
      if (stimulus.duration == 0 && stimulus.next_after(stimulated_until) <= time) stimulate(stimulus.shape);
    }
    stimulated_until = time;
    const double step = dt(), stop = std::min(until, next_event());
    const bool chosen = step == scenario->longest_dt;
    const long long allowed = std::min<long long>(max_steps - taken, max_steps_per_call);
    double later = time;
    int count = 0;
    for (; count < allowed && later < stop; ++count) {
      stimulated_until = later;  // as after single steps, so a saved state does not depend on the batches
      later = chosen ? after_chosen_step(later, step) : later + step;
    }

    taken += count;
    take_steps(count, taken == max_steps || later >= until);
    time = later;
    steps += count;
  }
  return taken;
}

Simulation::Steppers::Steppers(const Scenario& scenario, const Setup& setup)
    : hand_written(scenario.model ? nullptr : find_kernel(setup.kernel).make(setup)),
      from_equations(scenario.model ? std::make_unique<ModelStepper>(scenario, setup) : nullptr) {}

Simulation::Simulation(const Scenario& scenario, const Setup& setup)
    : setup_(checked(setup, scenario)),
      run_state_(initial_run_state(with_grid_for(scenario, setup_))),
      tissue_(working_tissue(scenario, run_state_.scenario->n, setup_)),
      steppers_(scenario, setup_) {
  lay_out_start();
}

Simulation::Simulation(const Checkpoint& checkpoint, const Setup& setup)
    : setup_(checked(setup, *checkpoint.run_state.scenario)),
      run_state_(checkpoint.run_state),
      tissue_(working_tissue(scenario(), checkpoint.tissue.n(), setup_, &checkpoint.tissue)),
      steppers_(scenario(), setup_) {}

KernelLayout Simulation::layout() const {
  return scenario().model ? steppers_.from_equations->layout(tissue_, scenario())
                          : steppers_.hand_written->layout(tissue_);
}

bool Simulation::evaluate(const std::string& variable, Memory& out) {
  return scenario().model && steppers_.from_equations->evaluate(tissue_, scenario(), time(), variable, out);
}

void Simulation::stimulate(const Shape& shape) {
  const std::optional<Dynamics>& model = scenario().model;
  tissue_.paint(shape, Paint::set_e, model ? model->stimulus : 1);
}

void Simulation::lay_out_start() {
  lay_out_wave(scenario(), tissue_);
  paint_scenario_scars();
}

void Simulation::paint_scenario_scars() {
  for (const auto& [shape, erase] : scenario().scars) tissue_.paint(shape, erase ? Paint::heal : Paint::scar);
}

void Simulation::restart() {
  run_state_ = initial_run_state(run_state_.scenario);
  tissue_.remove_scar();
  for (int field = 0; field < tissue_.fields().size(); ++field)
    tissue_.fill(Shape::everything(), field, tissue_.fields().rest[field]);
  lay_out_start();
}

void Simulation::return_to(const Checkpoint& checkpoint) {
  const Scenario& then = *checkpoint.run_state.scenario;
  if (!then.scars.empty()) check_knows_scars(setup_);
  Tissue tissue = working_tissue(then, checkpoint.tissue.n(), setup_, &checkpoint.tissue);
  if (cell_of(then) != cell_of(scenario())) steppers_ = Steppers(then, setup_);
  tissue_ = std::move(tissue);
  run_state_ = checkpoint.run_state;
}

long long Simulation::advance(long long max_steps, double until, Surface surface) {
  const auto take_steps = [&](int steps, bool last) {
    if (scenario().model) return steppers_.from_equations->advance(tissue_, scenario(), time(), run_state_.dt(), steps);
    steppers_.hand_written->advance(tissue_, run_state_.scheme(), steps, last ? surface : 0);
  };
  return run_state_.advance(max_steps, until, [this](const Shape& shape) { stimulate(shape); }, take_steps);
}

void Simulation::set_setup(const Setup& wanted) {
  const Setup setup = checked(wanted, scenario());
  Steppers steppers(scenario(), setup);
  if (kernel_for(scenario(), setup).backend != &tissue_.backend() || setup.precision != tissue_.precision()) {
    tissue_ = working_tissue(scenario(), tissue_.n(), setup, &tissue_);
  }
  steppers_ = std::move(steppers);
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
  tissue_ = working_tissue(scenario(), n, setup_, &tissue_);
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

void Simulation::set_model(const Dynamics& dynamics, double longest_dt) {
  const auto changed = std::make_shared<Scenario>(scenario());
  changed->model = dynamics;
  changed->longest_dt = longest_dt;
  if (cell_of(*changed) != cell_of(scenario())) {
    Steppers steppers(*changed, setup_);
    Tissue::check_fits(tissue_.n(), setup_.precision, tissue_.backend(), changed->fields().size(), changed->anatomy);
    const Tissue wave = tissue_.with_fields(changed->fields());
    tissue_ = working_tissue(*changed, wave.n(), setup_, &wave);
    steppers_ = std::move(steppers);
  }
  run_state_.scenario = changed;
}

void Simulation::set_fibres(const Fibres& fibres) {
  if (!scenario().model) refuse("fibres need a model that runs from its equations");
  edit_scenario().fibres = fibres;
}

void Simulation::paint_scar(const ScarStroke& stroke) {
  if (stroke.erase && !tissue_.has_scar()) return;
  check_knows_scars(setup_);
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

void Simulation::set_scars(const std::vector<ScarStroke>& strokes) {
  if (strokes == scenario().scars) return;
  if (!strokes.empty()) check_knows_scars(setup_);
  tissue_.remove_scar();
  edit_scenario().scars = strokes;
  paint_scenario_scars();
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
