#include "app/panels/heart/model/fibre_controls.hpp"

#include <fmt/format.h>

#include "app/ui/widgets.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

void change_fibres(Heart& heart, double Fibres::* member, double value) {
  heart.client.post([member, value](Session& session) {
    Fibres fibres = session.simulation().scenario().fibres;
    if (std::exchange(fibres.*member, value) != value) session.set_fibres(fibres);
  });
}

void angle_slider(Heart& heart, const char* label, double Fibres::* member, double limit, const char* tip,
                  float width) {
  const double now = heart.main().scenario().fibres.*member;
  double angle = std::clamp(now, -limit, limit);
  if (const auto change = ui::slider(label, angle, -limit, limit, fmt::format("{:.0f}°", now), tip, false, width))
    change_fibres(heart, member, change.typed ? angle : 5 * std::round(angle / 5) + 0.0);
}

}  // namespace

void draw_fibre_controls(Heart& heart) {
  const Scenario& scenario = heart.main().scenario();
  constexpr double most = 16;
  const double ratio = 1 / scenario.fibres.across;
  double moved = std::min(ratio, most);
  if (const auto change = ui::slider(
          "Fibres", moved, 1, most, scenario.fibres.are_isotropic() ? "none" : fmt::format("{:.3g} to 1", ratio),
          "Diffusion along the fibres, against that across them. In a ventricle it is about 4 to 1", true))
    change_fibres(heart, &Fibres::across, change.typed ? 1 / moved : 2 / std::round(2 * moved));
  if (scenario.fibres.are_isotropic()) return;

  const float width = ui::share_of_row(scenario.anatomy ? 2 : 1);
  angle_slider(heart, "Angle", &Fibres::angle, 90,
               scenario.anatomy ? "Of the fibres on a slab's floor or a ventricle's inside. A file's own fibres stay"
                                : "Of the fibres, clockwise from the level",
               width);
  if (!scenario.anatomy) return;
  ImGui::SameLine();
  angle_slider(heart, "Rotation", &Fibres::rotation, 180, "What the angle gains through the wall", width);
}

}  // namespace rotor::app::heart
