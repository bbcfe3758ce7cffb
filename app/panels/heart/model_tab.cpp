#include <fmt/format.h>

#include "app/panels/heart/model/constants.hpp"
#include "app/panels/heart/model/fibre_controls.hpp"
#include "app/panels/heart/quantities.hpp"
#include "app/panels/heart/tabs.hpp"
#include "app/ui/menu.hpp"
#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/model/cell_model.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

void draw_model_menu(Heart& heart) {
  const auto entries = [] {
    std::vector<ui::Choice> choices{{"Aliev-Panfilov", "On the hand-written kernels. Keys 1 to 8"}};
    for (const ModelScenario& entry : model_scenarios())
      choices.push_back({std::string(entry.title), fmt::format("Key F{}", entry.function_key)});
    choices.push_back({"Open an .mmt file…", "A model in Myokit's format (Ctrl+O, or drop it on the window)"});
    return choices;
  };
  const int chosen =
      ui::menu("Models", heart.main().scenario().model_title(), "Each starts a scenario of its own", entries);
  if (chosen == 0) heart.load(load_scenario("stable"));
  if (chosen > 0 && chosen <= std::ssize(model_scenarios())) heart.load(model_scenarios()[chosen - 1]);
  if (chosen > std::ssize(model_scenarios())) heart.services.wants_open_dialog = true;
}

void draw_variable_menu(Heart& heart, const cell::Model& model) {
  const auto variable = [&](std::size_t i) -> const cell::Variable& {
    return i < model.states.size() ? model.states[i] : model.intermediates[i - model.states.size()];
  };
  const auto entries = [&] {
    std::vector<ui::Choice> choices(model.states.size() + model.intermediates.size());
    for (std::size_t i = 0; i < choices.size(); ++i) choices[i] = {variable(i).name, variable(i).description};
    return choices;
  };
  const Layer& layer = heart.snapshot().layer;
  const int chosen =
      ui::menu("Variables", layer.kind == Layer::Kind::variable ? layer.variable : "Show a state or current",
               "Colour the tissue by any variable. V goes back to the potential", entries);
  if (chosen < 0) return;
  heart.view.variable = variable(chosen).name;
  heart.view.field = chosen == model.potential ? Field::e : Field::variable;
}

void draw_aliev_panfilov(Heart& heart) {
  const RunState& run_state = heart.main().run_state;
  {
    const ui::FontScope formula(ui::Face::regular, ui::small_text + 1);
    ui::text("dE/dt = d ΔE − kk E (E − a)(E − 1) − E R");
    ui::text("dR/dt = (ε + M1 R / (E + M2))\n              × (−R − kk E (E − b − 1))");
  }

  const Parameters now = run_state.parameters();
  for (const ParameterInfo& info : parameter_table) {
    double value = run_state.scenario->parameters.*info.member;
    const bool easing = std::abs(now.*info.member - value) > 1e-3 * value;
    const std::string shown =
        easing ? fmt::format("{:.3g} → {:.3g}", now.*info.member, value) : fmt::format("{:.3g}", value);
    const ui::SliderChange change = ui::slider(info.name, value, info.low, info.high, shown, info.meaning, true);
    if (!change) continue;
    const double rounded = change.typed ? value : std::stod(fmt::format("{:.2g}", value));
    heart.client.edit([&info, rounded](Simulation& simulation) {
      Parameters parameters = simulation.scenario().parameters;
      parameters.*info.member = rounded;
      if (parameters != simulation.scenario().parameters) simulation.ease_parameters_to(parameters);
    });
  }
  ui::note(fmt::format(
      "A change eases in over {} time units, because a sudden one can kill a spiral. The time step follows by "
      "itself: it is now {:.3g}.",
      RunState::easing_time, run_state.dt()));
  if (ui::button("Classic values", "The parameters of the cardiacsim program", {ui::whole_row})) {
    heart.client.edit([](Simulation& simulation) { simulation.ease_parameters_to({}); });
  }
}

}  // namespace

void draw_model_tab(Heart& heart) {
  const RunState& run_state = heart.main().run_state;
  ui::heading("Beside the tissue");
  ui::choose_one({{"Signals", "Tips or filaments, ECG, probes and the phase plane"},
                  {"Equations", "The model's text, to read and to edit (Q)"},
                  {"Restitution", "The beats at the probes, their curve, and a space-time plot (A)"}},
                 heart.view.column);
  ui::heading("Model");
  draw_model_menu(heart);
  const std::optional<Dynamics>& model = run_state.scenario->model;
  if (model) draw_variable_menu(heart, *model->cell->equations);
  draw_fibre_controls(heart);
  if (!model) return draw_aliev_panfilov(heart);
  ui::heading("Constants",
              "dt = " + with_unit(fmt::format("{:.3g}", run_state.dt()), run_state.scenario->scales().time_unit));
  ImGui::BeginChild("constants");
  draw_constants(heart, *model);
  ImGui::EndChild();
}

}  // namespace rotor::app::heart
