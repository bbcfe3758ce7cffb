#include "app/commands/model_flags.hpp"

#include <utility>

#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/model/cell_model.hpp"

namespace rotor::app {
namespace {
using namespace cardiac;

Scenario with_model_of(Scenario scenario, const Scenario& other) {
  if (!scenario.model && !other.model) return scenario;
  if (scenario.is_stepped_as_voxels() && !other.model)
    return with_model_of(scenario, spiral_scenario(built_in_cell_model(aliev_panfilov_name)));
  const bool same_units =
      scenario.scales().time_unit == other.scales().time_unit && scenario.scales().time == other.scales().time;
  if (!same_units) {
    const double slower = other.scales().time / scenario.scales().time;
    scenario.length = scenario.cpu_n.value_or(scenario.n) * other.dx() * std::sqrt(scenario.fibres.across);
    scenario.duration *= slower;
    scenario.pace *= slower;
    for (Stimulus& stimulus : scenario.stimuli)
      stimulus.at *= slower, stimulus.every *= slower, stimulus.duration *= slower;
  }
  // A volume's diffusion goes with its size and its grid.
  const std::optional<Dynamics> old = std::exchange(scenario.model, other.model);
  if (scenario.anatomy && same_units) scenario.model.value().diffusion = old.value().diffusion;
  scenario.activation.level = scenario.fields().potential_span.at(
      old ? old->cell->fields.potential_span.share_of(scenario.activation.level) : scenario.activation.level);
  scenario.longest_dt = other.longest_dt;
  if (!scenario.model && scenario.start == Scenario::Start::spiral) scenario.start = Scenario::Start::crossed;
  return scenario;
}

// A volume keeps its size.
Scenario with_cells_of(Scenario scenario, double dx, bool n_is_given) {
  if (n_is_given) refuse("a volume has its own size, so give -n or --dx, and not both");
  const double cells = std::round(scenario.length / dx);
  if (!(cells >= min_grid_size && cells <= max_grid_size))
    refuse("--dx must be from {:g} to {:g} for a tissue {:g} wide, not {}", scenario.length / max_grid_size,
           scenario.length / min_grid_size, scenario.length, dx);
  scenario.n = static_cast<int>(cells);
  return scenario;
}

}  // namespace

Scenario scenario_with_flags(const std::optional<std::string>& name, std::optional<long long> n,
                             const ModelFlags& flags) {
  Scenario scenario = name || !flags.model ? load_scenario(name.value_or("classic")) : scenario_for_model(*flags.model);
  if (name && flags.model) scenario = with_model_of(scenario, scenario_for_model(*flags.model));
  if (n || flags.dx) scenario.cpu_n.reset();
  if (scenario.anatomy && flags.dx) return with_cells_of(scenario, *flags.dx, n.has_value());
  const double own_dx = scenario.dx();
  check_grid_size(n.value_or(scenario.n));
  scenario.n = static_cast<int>(n.value_or(scenario.n));
  if (flags.dx || (n && !name && scenario.model)) scenario.length = scenario.n * flags.dx.value_or(own_dx);
  // A scenario's own step is as long as its coarse grid allows.
  if (flags.dx && !name && scenario.model) scenario.longest_dt = scenario.model->cell->settings.dt;
  if (const Span limits = length_limits(scenario); !(scenario.length >= limits.from && scenario.length <= limits.to))
    refuse("--dx times -n is the tissue's width, which must be from {} to {}, not {:g}", limits.from, limits.to,
           scenario.length);
  return scenario;
}

RunState with_time_step(RunState run_state, double dt) {
  if (!(dt >= min_dt && dt <= max_dt)) refuse("--dt must be from {} to {}, not {}", min_dt, max_dt, dt);
  const auto scenario = std::make_shared<Scenario>(*run_state.scenario);
  scenario->longest_dt = dt;
  run_state.scenario = scenario;
  if (const double stable = run_state.dt(); stable < dt)
    refuse("--dt {} is not stable on cells of {:g}; the longest step that is, is {:.4g}", dt, scenario->dx(),
           0.9995 * stable);
  return run_state;
}

std::string kernel_for_flag(const std::string& kernel, const Scenario& scenario) {
  const std::string name = setup_name_of(kernel);
  if (name != kernel && !scenario.model) refuse("kernel {} runs a model from its equations; give --model", kernel);
  if (const std::string reason = generated_kernel().unavailable_reason();
      kernel == generated_kernel().name && !reason.empty())
    refuse("kernel {} cannot run: {}", kernel, reason);
  if (scenario.model && name == kernel && kernel != "auto" && kernel != "cpu" && kernel != "serial")
    refuse("{}. Choose generated, interpreted or auto", only_for_aliev_panfilov("--kernel " + kernel, scenario));
  return name;
}

}  // namespace rotor::app
