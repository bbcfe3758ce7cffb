#include <fmt/format.h>

#include "app/panels/heart/tabs.hpp"
#include "app/ui/widgets.hpp"

namespace rotor::app::heart {
using namespace cardiac;

void draw_model_tab(Heart& heart) {
  const RunState& run_state = heart.main().run_state;
  ui::heading("The Aliev-Panfilov model");
  {
    const ui::FontScope formula(ui::Face::regular, ui::small_text + 1);
    ui::text("dE/dt = d ΔE − kk E (E − a)(E − 1) − E R");
    ui::text("dR/dt = (ε + M1 R / (E + M2))\n              × (−R − kk E (E − b − 1))");
  }

  ui::heading("Parameters");
  const Parameters now = run_state.parameters();
  for (const ParameterInfo& info : parameter_table) {
    double value = run_state.scenario->parameters.*info.member;
    const bool easing = std::abs(now.*info.member - value) > 1e-3 * value;
    const std::string shown =
        easing ? fmt::format("{:.3g} → {:.3g}", now.*info.member, value) : fmt::format("{:.3g}", value);
    if (!ui::slider(info.name, value, info.low, info.high, shown, info.meaning, true)) continue;
    const double rounded = std::stod(fmt::format("{:.2g}", value));
    heart.client.edit([&info, rounded](Simulation& simulation) {
      Parameters parameters = simulation.scenario().parameters;
      parameters.*info.member = rounded;
      if (parameters != simulation.scenario().parameters) simulation.ease_parameters_to(parameters);
    });
  }
  ui::note(fmt::format(
      "A change eases in over {} time units, because a sudden one can kill a spiral. The time step follows by "
      "itself: it is now {:.3g}.",
      RunState::easing_time, run_state.scheme().dt));
  if (ui::button("Classic values", "The parameters of the cardiacsim program", {ui::whole_row})) {
    heart.client.edit([](Simulation& simulation) { simulation.ease_parameters_to({}); });
  }
}

}  // namespace rotor::app::heart
