#include "app/panels/heart/model/constants.hpp"

#include <fmt/format.h>

#include "app/panels/heart/quantities.hpp"
#include "app/ui/widgets.hpp"
#include "sim/cardiac/model/cell_model.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

// From a quarter to four times the usual value, or around a usual 0.
bool constant_slider(const std::string& label, double& value, double usual, const std::string& unit,
                     const std::string& tip, bool may_be_any) {
  const double sign = usual < 0 ? -1 : 1, size = std::abs(usual);
  const Span range = size == 0 ? Span{-1, 1} : Span{size / 4, size * 4};
  if (!std::isfinite(range.to) || (size != 0 && range.from == 0)) return false;
  double moved = sign * value;
  const std::string shown = with_unit(fmt::format("{:.4g}", value), unit == "1" || unit.size() > 8 ? "" : unit);
  const ui::SliderChange change =
      ui::slider(label, moved, range.from, range.to, shown, tip, size != 0, ui::whole_row, {sign, may_be_any});
  if (!change) return false;
  const double rounded =
      change.typed ? sign * moved : std::strtod(fmt::format("{:.3g}", sign * moved).c_str(), nullptr);
  return std::exchange(value, rounded) != rounded;
}

// The session applies it to the numbers as they are by then, unless the equations have changed.
void change(Heart& heart, const Dynamics& model, std::function<void(Dynamics&)> edit) {
  heart.client.post([cell = model.cell, edit = std::move(edit)](Session& session) {
    const Scenario& scenario = session.simulation().scenario();
    if (!scenario.model || scenario.model->cell != cell) return;
    Dynamics dynamics = *scenario.model;
    edit(dynamics);
    session.change_model(dynamics, scenario.longest_dt);
  });
}

std::string component_of(const std::string& name) { return name.substr(0, name.find('.')); }

}  // namespace

void draw_constants(Heart& heart, const Dynamics& model) {
  const Scales& scales = heart.main().scenario().scales();
  const std::vector<cell::Variable>& constants = model.cell->equations->constants;
  const std::string diffusion_unit = scales.time_unit.empty() ? "" : "mm²/" + scales.time_unit;
  if (double value = model.diffusion; constant_slider("Diffusion", value, model.cell->settings.diffusion,
                                                      diffusion_unit, "Waves travel as its square root", false))
    change(heart, model, [value](Dynamics& dynamics) { dynamics.diffusion = value; });
  for (std::size_t i = 0; i < constants.size(); ++i) {
    const cell::Variable& constant = constants[i];
    const bool has_several = component_of(constants.front().name) != component_of(constants.back().name);
    if (has_several && (i == 0 || component_of(constants[i - 1].name) != component_of(constant.name)))
      ui::heading(component_of(constant.name));
    // A long list scrolls, and only what is in sight can be used.
    const ImVec2 size{1, ImGui::GetFrameHeight()};
    if (!ImGui::IsRectVisible(size)) {
      ImGui::Dummy(size);
      continue;
    }
    const std::string label = ui::fitted(short_name(constant.name), ImGui::GetFontSize(), ui::px(150));
    const std::string tip =
        fmt::format("{}{}{}", constant.name, constant.description.empty() ? "" : ": ", constant.description);
    if (double value = model.constants[i];
        constant_slider(label + "##" + constant.name, value, constant.value, constant.unit, tip, true))
      change(heart, model, [i, value](Dynamics& dynamics) { dynamics.constants[i] = value; });
  }
  if (ui::button("The model's own values", "As its text has them", {ui::whole_row})) {
    change(heart, model, [](Dynamics& dynamics) {
      dynamics.constants = dynamics.cell->equations->default_constants();
      dynamics.diffusion = dynamics.cell->settings.diffusion;
    });
  }
}

}  // namespace rotor::app::heart
