#include "app/panels/heart/overlays.hpp"

#include <fmt/format.h>

#include <numbers>

#include "app/panels/heart/quantities.hpp"
#include "app/panels/heart/volume/projection.hpp"
#include "app/ui/widgets.hpp"

namespace rotor::app::heart {
namespace {

constexpr ImU32 clockwise_colour = IM_COL32(90, 225, 255, 255), anticlockwise_colour = IM_COL32(255, 255, 255, 255);
constexpr ImU32 outline = IM_COL32(0, 0, 0, 210);

ImU32 colour_of(const cardiac::Tip& tip) { return tip.clockwise ? clockwise_colour : anticlockwise_colour; }

// Three quarters of a circle with an arrowhead.
void draw_tip(const Scene& scene, const cardiac::Tip& tip, float radius) {
  const ImVec2 centre = scene.at({tip.x, tip.y});
  const float turn = tip.clockwise ? 1 : -1, top = -1.571F;
  for (const auto& [colour, extra] : {std::pair{outline, 0.09F * radius}, {colour_of(tip), 0.0F}}) {
    scene.list.PathArcTo(centre, radius, top - turn * 4.7F, top, 14);
    scene.list.PathStroke(colour, 0, 0.27F * radius + 2 * extra);
    const ImVec2 neck = centre + ImVec2(-turn * extra, -radius), wing{0, turn * (0.5F * radius + 2 * extra)};
    scene.list.AddTriangleFilled(neck - wing, neck + ImVec2(turn * (0.75F * radius + 3 * extra), 0), neck + wing,
                                 colour);
  }
}

void draw_trails(const Scene& scene) {
  const double now = scene.state().run_state.time / scene.state().scenario().scales().time;
  for (const auto& [from, to, time] : scene.heart.trails.segments()) {
    const float freshness = std::clamp(static_cast<float>(1 - (now - time) / Trails::lifetime), 0.0F, 1.0F);
    scene.list.AddLine(scene.at({from.x, from.y}), scene.at({to.x, to.y}),
                       ui::with_alpha(colour_of(to), 0.85F * freshness), std::round(2 * scene.unit()));
  }
}

// The lines between all blocks, where there is room for them, and one block with its halo.
void draw_blocks(const Scene& scene) {
  const cardiac::KernelLayout& layout = scene.state().layout;
  const int n = scene.state().scenario().n;
  const auto corner = [&](int x, int y) { return scene.at({static_cast<double>(x) / n, static_cast<double>(y) / n}); };
  const float cell = scene.length(1.0 / n);
  const bool has_room = cell * static_cast<float>(std::min(layout.width, layout.height)) >= 5;
  const cardiac::Point first = scene.camera.corner, last = scene.camera.to_tissue(scene.square.max, scene.square);
  const ImU32 line = IM_COL32(255, 255, 255, 120);
  for (int x = layout.columns_around(static_cast<int>(first.x * n)).first; has_room && x < std::min(last.x, 1.0) * n;
       x = layout.columns_around(x).second) {
    scene.list.AddLine({corner(x, 0).x, scene.square.min.y}, {corner(x, 0).x, scene.square.max.y}, line,
                       std::round(scene.unit()));
  }
  for (int y = layout.rows_around(static_cast<int>(first.y * n)).first; has_room && y < std::min(last.y, 1.0) * n;
       y = layout.rows_around(y).second) {
    scene.list.AddLine({scene.square.min.x, corner(0, y).y}, {scene.square.max.x, corner(0, y).y}, line,
                       std::round(scene.unit()));
  }

  const cardiac::Point middle = scene.camera.to_tissue(scene.square.centre(), scene.square);
  const auto [left, right] = layout.columns_around(static_cast<int>(middle.x * n));
  const auto [top, bottom] = layout.rows_around(static_cast<int>(middle.y * n));
  const ImVec2 min = corner(left, top), max = corner(std::min(right, n), std::min(bottom, n));
  const ImVec2 halo{cell * static_cast<float>(layout.halo_x), cell * static_cast<float>(layout.halo_y)};
  const ImU32 halo_colour = ui::with_alpha(clockwise_colour, 0.65F);
  scene.list.AddRectFilled(min - halo, {max.x + halo.x, min.y}, halo_colour);
  scene.list.AddRectFilled({min.x - halo.x, max.y}, max + halo, halo_colour);
  scene.list.AddRectFilled({min.x - halo.x, min.y}, {min.x, max.y}, halo_colour);
  scene.list.AddRectFilled({max.x, min.y}, {max.x + halo.x, max.y}, halo_colour);
  scene.list.AddRect(min, max, IM_COL32_WHITE, 0, 0, 2.5F * scene.unit());

  std::string caption = fmt::format("One {}: {} × {} cells", layout.unit, right - left, bottom - top);
  if (layout.halo_y > 0) caption += fmt::format(", halo {} (blue)", layout.halo_y);
  if (!has_room) caption += ". Zoom in for all.";
  ui::draw_label(scene.list, caption, {scene.square.centre().x, scene.square.max.y - 14 * scene.unit()}, {0.5F, 1},
                 std::max(26 * scene.unit(), ui::px(17)), IM_COL32_WHITE, overlay_plate);
}

// A marker is faint where it lies behind something.
float strength_at(const Scene& scene, cardiac::Point point) {
  return scene.is_volume() && Projection(scene).hides(point) ? 0.35F : 1;
}

void draw_markers(const Scene& scene) {
  const cardiac::Scenario& scenario = scene.state().scenario();
  const float unit = scene.unit();
  for (const cardiac::Stimulus& stimulus : scenario.stimuli) {
    const cardiac::Shape& shape = stimulus.shape;
    if (stimulus.every == 0 || scene.state().run_state.time < stimulus.at - stimulus.every) continue;
    const ImVec2 centre = (scene.at(shape.from) + scene.at(shape.to)) / 2;
    const float strength = strength_at(scene, shape.from);
    if (shape.from == shape.to && strength == 1)
      draw_ring(scene.list, centre, scene.length(shape.radius), IM_COL32_WHITE, 2 * unit);
    ui::draw_label(scene.list, "P", centre, {0.5F, 0.5F}, 22 * unit, ui::with_alpha(IM_COL32_WHITE, strength),
                   strength == 1 ? overlay_plate : ui::with_alpha(overlay_plate, strength));
  }
  for (std::size_t i = 0; i < scenario.probes.size(); ++i) {
    const ImVec2 centre = scene.at(scenario.probes[i]);
    const float strength = strength_at(scene, scenario.probes[i]);
    scene.list.AddCircleFilled(centre, 15 * unit, ui::with_alpha(ui::palette().series[i + 1], strength));
    if (strength == 1) draw_ring(scene.list, centre, 15 * unit, IM_COL32_WHITE, 2 * unit);
    ui::draw_label(scene.list, std::to_string(i + 1), centre, {0.5F, 0.5F}, 22 * unit, ui::palette().on_accent);
  }
}

// The space-time plot's, with a dot at the end that is its top.
void draw_line(const Scene& scene, cardiac::Line line) {
  const ImVec2 from = scene.at(line.from), to = scene.at(line.to);
  scene.list.AddLine(from, to, outline, 6 * scene.unit());
  scene.list.AddLine(from, to, IM_COL32_WHITE, 2.5F * scene.unit());
  scene.list.AddCircleFilled(from, 10 * scene.unit(), outline);
  scene.list.AddCircleFilled(from, 8 * scene.unit(), IM_COL32_WHITE);
}

void draw_scale_bar(const Scene& scene) {
  const cardiac::Scenario& scenario = scene.state().scenario();
  if (scenario.scales().length_unit.empty()) return;
  const float unit = scene.unit();
  const double length = round_step_below(1.0001 * scenario.length * scene.square.size().x / scene.length(4));
  const std::string words = with_unit(fmt::format("{:g}", length), scenario.scales().length_unit);
  const ImVec2 left{scene.square.min.x + 22 * unit, scene.square.max.y - 24 * unit};
  const ImVec2 right = left + ImVec2(scene.length(length / scenario.length), 0);
  scene.list.AddRectFilled(left - ImVec2(10, 38) * unit, right + ImVec2(10, 12) * unit, overlay_plate, 6 * unit);
  scene.list.AddRectFilled(left - ImVec2(0, 2 * unit), right + ImVec2(0, 3 * unit), IM_COL32_WHITE);
  ui::draw_label(scene.list, words, (left + right) / 2 - ImVec2(0, 6 * unit), {0.5F, 1}, 26 * unit, IM_COL32_WHITE);
}

// A volume shows its fibres as streaks.
void draw_sheet_fibres(const Scene& scene) {
  const cardiac::Fibres& fibres = scene.state().scenario().fibres;
  if (fibres.are_isotropic() || scene.is_volume()) return;
  const float unit = scene.unit(), angle = static_cast<float>(fibres.angle * std::numbers::pi / 180);
  const ImVec2 centre = scene.square.min + ImVec2(57, scene.camera.zoom > 1 ? 100 : 52) * unit;
  const ImVec2 along = ImVec2(std::cos(angle), std::sin(angle)) * unit, across{-along.y, along.x};
  scene.list.AddRectFilled(centre - ImVec2(45, 40) * unit, centre + ImVec2(45, 66) * unit, overlay_plate, 6 * unit);
  for (const float offset : {-12.0F, 0.0F, 12.0F}) {
    scene.list.AddLine(centre + across * offset - along * 28, centre + across * offset + along * 28, IM_COL32_WHITE,
                       2.5F * unit);
  }
  ui::draw_label(scene.list, "fibres", centre + ImVec2(0, 34 * unit), {0.5F, 0}, 26 * unit, IM_COL32_WHITE);
}

}  // namespace

void draw_ring(ImDrawList& list, ImVec2 centre, float radius, ImU32 colour, float thickness) {
  list.AddCircle(centre, radius, outline, 0, 2 * thickness);
  list.AddCircle(centre, radius, colour, 0, thickness);
}

void draw_overlays(const Scene& scene) {
  const Settings& settings = scene.heart.services.settings;
  const cardiac::TipScan& tip_scan = scene.state().tip_scan;
  const float unit = scene.unit();
  scene.list.PushClipRect(scene.square.min, scene.square.max, true);
  if (scene.heart.view.show_blocks && scene.heart.view.tab == Tab::kernel && !scene.state().scenario().model)
    draw_blocks(scene);
  // Tips and probes belong to the physiology lecture.
  if (scene.heart.view.tab != Tab::kernel) {
    if (settings.show_trails && !scene.is_volume()) draw_trails(scene);
    const std::optional<cardiac::Line>& line = scene.state().scenario().line;
    if (line && !scene.heart.snapshot().space_time.values.empty()) draw_line(scene, *line);
    const float radius = (tip_scan.tip_count > 12 ? 9.0F : 14.0F) * unit;
    for (const cardiac::Tip& tip : settings.show_tips ? std::span(tip_scan.tips) : std::span<const cardiac::Tip>())
      draw_tip(scene, tip, radius);
    draw_markers(scene);
  }
  draw_scale_bar(scene);
  draw_sheet_fibres(scene);
  if (const std::string caption = layer_caption(scene); !caption.empty()) {
    ui::draw_label(scene.list, ui::fitted(caption, 26 * unit, 0.6F * scene.square.size().x, ui::Face::bold),
                   {scene.square.centre().x + 60 * unit, scene.square.max.y - 14 * unit}, {0.5F, 1}, 26 * unit,
                   IM_COL32_WHITE, overlay_plate);
  }
  const std::string time = "t = " + time_text(scene.state().run_state.time, scene.state().scenario().scales(),
                                              !scene.heart.snapshot().running);
  ui::draw_label(scene.list, time, {scene.square.max.x - 12 * unit, scene.square.min.y + 12 * unit}, {1, 0}, 36 * unit,
                 IM_COL32_WHITE, overlay_plate, ui::Face::mono);
  if (scene.camera.zoom > 1) {
    ui::draw_label(scene.list, fmt::format("zoom {:.1f}×", scene.camera.zoom), scene.square.min + ImVec2(12, 12) * unit,
                   {0, 0}, 26 * unit, IM_COL32_WHITE, overlay_plate);
  }
  scene.list.PopClipRect();
}

}  // namespace rotor::app::heart
