#include "app/panels/heart/tissue_widget.hpp"

#include <imgui_internal.h>

#include "app/panels/heart/overlays.hpp"
#include "app/panels/heart/quantities.hpp"
#include "app/panels/heart/volume/projection.hpp"
#include "app/ui/widgets.hpp"
#include "sim/cardiac/kernels/v5_options.hpp"
#include "sim/cardiac/model/cell_model.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

void offer_last_good_state(Heart& heart, ui::Rect square) {
  const ImVec2 size{std::min(ui::px(620), square.size().x), std::min(ui::px(220), square.size().y)};
  ui::card("blown up", {square.centre() - size / 2, square.centre() + size / 2}, [&] {
    ui::title("Paused");
    ui::text(
        "The tissue's state is no longer a finite number in some cells, so nothing after this step would mean "
        "anything.");
    const bool has_history = !heart.snapshot().checkpoint_times.empty();
    if (ui::button(has_history ? "Return to the last good state" : "Start again", "", {ui::whole_row, true})) {
      heart.client.post(&Session::return_to_last_good);
    }
  });
}

// Against the grid that the model would get by itself, which is near the coarsest that conducts well.
bool is_too_coarse(const Scenario& scenario, const Dynamics& model) {
  const cell::TissueSettings& usual = model.cell->settings;
  return model.diffusion / std::pow(scenario.dx(), 2) < 0.2 * usual.diffusion / std::pow(usual.dx, 2);
}

void warn_of_poor_grid(const Scene& scene) {
  const RunState& run_state = scene.state().run_state;
  const Scenario& scenario = *run_state.scenario;
  const bool short_steps = scenario.model ? run_state.dt() < 1e-5 * scenario.scales().time
                                          : run_state.scheme().too_fine_for_f32(is_compensated(scene.state().setup));
  const bool too_fine = short_steps && scene.state().setup.precision == Precision::f32;
  if (!too_fine && !(scenario.model ? is_too_coarse(scenario, *scenario.model) : run_state.scheme().too_coarse()))
    return;
  ui::draw_label(scene.list,
                 too_fine ? "Too fine for f32: rounding errors build up. Choose f64."
                          : "This grid is too coarse: waves slow down or stall.",
                 {scene.square.centre().x, scene.square.max.y - 70 * scene.unit()}, {0.5F, 1}, 28 * scene.unit(),
                 IM_COL32(255, 209, 102, 255), overlay_plate);
  ui::name_widget(too_fine ? "Too fine" : "Too coarse");
}

// With the controls hidden, nothing else says what a click will do.
void name_tool(const Scene& scene) {
  const Heart& heart = scene.heart;
  constexpr std::array names{"Stimulate", "Scar", "Erase", "Pacemaker", "Probe", "Line"};
  const bool beside_the_point = heart.view.tab == Tab::kernel && heart.view.tool == Tool::stimulate;
  if (!heart.services.presenting || !heart.services.screen_exports.empty() || beside_the_point) return;
  const std::string words = std::string("Tool: ") + names.at(static_cast<int>(heart.view.tool));
  ui::draw_label(scene.list, words, {scene.square.centre().x, scene.square.min.y + 12 * scene.unit()}, {0.5F, 0},
                 26 * scene.unit(), IM_COL32_WHITE, overlay_plate);
  ui::name_widget(words);
}

}  // namespace

void TissueWidget::draw(Heart& heart, ui::Rect where, bool with_colour_bar, int lane) {
  const float bar_width = ui::px(58), beside = with_colour_bar ? bar_width + ui::px(10) : 0;
  const float side = std::floor(std::min(where.size().x - beside, where.size().y));
  const ImVec2 corner = ImFloor(where.centre() - ImVec2(side + beside, side) / 2);
  const ui::Rect square{corner, corner + ImVec2(side, side)};
  if (side < 8) return;
  heart.tissue_pixels = side * ImGui::GetIO().DisplayFramebufferScale.x;

  const std::string name = lane == 0 ? "Tissue##picture" : "Tissue##rival";
  ui::area(name.c_str(), where, [&] {
    ImGui::SetCursorScreenPos(corner);
    ImGui::InvisibleButton("tissue", square.size(), ImGuiButtonFlags_MouseButtonMask_);
    ui::name_widget(name);
    const Scene scene{heart,
                      *ImGui::GetWindowDrawList(),
                      square,
                      heart.view.camera,
                      lane,
                      ImGui::GetIO().DisplayFramebufferScale.x,
                      heart.is_recorded};
    draw_field(scene, ImGui::GetIO().DisplaySize);
    draw_overlays(scene);
    scene.list.AddRect(square.min, square.max, ui::palette().line);
    if (with_colour_bar) {
      draw_colour_bar(scene, {{square.max.x + beside - bar_width, square.min.y}, {square.max.x + beside, square.max.y}},
                      ui::palette().text);
    }
    warn_of_poor_grid(scene);
    name_tool(scene);
    handle_pointer(scene);
    if (heart.snapshot().blown_up) offer_last_good_state(heart, square);
  });
}

void TissueWidget::handle_pointer(const Scene& scene) {
  const bool held = ImGui::IsItemActive();
  if (!ImGui::IsItemHovered() && !held && !ImGui::IsItemDeactivated()) return;
  View& view = scene.heart.view;
  const ImGuiIO& io = ImGui::GetIO();
  if (!ImGui::IsMousePosValid()) return;
  const ImVec2 pointer = io.MousePos + ImVec2(0.5F, 0.5F);
  const Point under = view.camera.to_tissue(pointer, scene.square);

  if (io.MouseWheel != 0)
    view.camera.place(under, pointer, scene.square, view.camera.zoom * std::pow(1.25, io.MouseWheel));
  if (ImGui::IsItemActivated()) {
    grabbed_ = under;
    stroke_end_.reset();
    if (ImGui::IsMouseDown(ImGuiMouseButton_Left) && view.tool != Tool::stimulate && view.tool != Tool::line)
      scene.heart.client.post(&Session::begin_undo_step);
  }
  scene.is_volume() ? handle_volume_buttons(scene, pointer) : handle_sheet_buttons(scene, pointer);
  if (held && !ImGui::IsMouseDown(ImGuiMouseButton_Left))
    view.camera.place(grabbed_, pointer, scene.square, view.camera.zoom);
  if (scene.is_volume() && ((held && drag_ == Drag::orbit) || !Projection(scene).spot_at(pointer))) return;

  scene.list.PushClipRect(scene.square.min, scene.square.max, true);
  const float radius =
      view.tool == Tool::probe || view.tool == Tool::line ? 15 * scene.unit() : scene.length(view.brush);
  draw_ring(scene.list, pointer, std::max(radius, 2.0F), IM_COL32_WHITE, ui::px(2));
  scene.list.PopClipRect();
}

void TissueWidget::handle_sheet_buttons(const Scene& scene, ImVec2 pointer) {
  if (!ImGui::IsItemActive() || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
  const Point under = scene.heart.view.camera.to_tissue(pointer, scene.square);
  use_tool(scene.heart, {std::clamp(under.x, 0.0, 1.0), std::clamp(under.y, 0.0, 1.0)}, ImGui::IsItemActivated());
}

// A drag orbits, unless it begins on the tissue with a tool that draws.
void TissueWidget::handle_volume_buttons(const Scene& scene, ImVec2 pointer) {
  constexpr double radians_across = 3.5;
  const Tool tool = scene.heart.view.tool;
  const std::optional<Projection::Spot> spot = Projection(scene).spot_at(pointer);
  if (ImGui::IsItemActivated()) {
    const bool draws = tool == Tool::scar || tool == Tool::erase || tool == Tool::line;
    drag_ = !spot ? Drag::orbit : draws ? Drag::tool : Drag::undecided;
    last_pointer_ = pointer;
  }
  if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && drag_ == Drag::undecided && spot)
    use_tool(scene.heart, spot->near, true);
  if (!ImGui::IsItemActive() || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;

  if (drag_ == Drag::undecided && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) drag_ = Drag::orbit;
  if (drag_ == Drag::orbit) {
    const ImVec2 moved = (pointer - std::exchange(last_pointer_, pointer)) / scene.square.size();
    const double speed = radians_across / std::sqrt(scene.camera.zoom);
    orbit(scene.heart, -speed * moved.x, speed * moved.y);
  } else if (drag_ == Drag::tool && (tool == Tool::scar || tool == Tool::erase)) {
    scar_through_wall(scene, pointer);
  } else if (drag_ == Drag::tool && tool == Tool::line && spot) {
    use_tool(scene.heart, spot->near, ImGui::IsItemActivated());
  }
}

// A wave would pass under a scar on the surface, so a stroke is a row of pegs that go right through.
void TissueWidget::scar_through_wall(const Scene& scene, ImVec2 pointer) {
  const View& view = scene.heart.view;
  const Projection projection(scene);
  const ImVec2 from = std::exchange(last_pointer_, pointer);
  const double radius = std::max(view.brush, 1.2 / scene.state().scenario().n);
  const int steps = static_cast<int>(std::min(std::sqrt(ImLengthSqr(pointer - from)), 2000.0F)) + 1;
  std::vector<ScarStroke> pegs;
  for (int step = 1; step <= steps; ++step) {
    const auto spot = projection.spot_at(ImLerp(from, pointer, static_cast<float>(step) / static_cast<float>(steps)));
    if (!spot || (stroke_end_ && distance_between(spot->near, *stroke_end_) < 0.6 * radius)) continue;
    stroke_end_ = spot->near;
    pegs.push_back({{spot->near, spot->far, radius}, view.tool == Tool::erase});
  }
  if (pegs.empty()) return;
  scene.heart.client.edit([pegs](Simulation& simulation) {
    for (const ScarStroke& peg : pegs) simulation.paint_scar(peg);
  });
}

// A pointer that stands still does nothing more, so a click is one stimulus however long it is held.
void TissueWidget::use_tool(Heart& heart, Point point, bool clicked) {
  const View& view = heart.view;
  if (stroke_end_ && distance_between(point, *stroke_end_) < view.brush / 4) return;
  const Shape stroke{stroke_end_.value_or(point), point, view.brush};
  stroke_end_ = point;
  if (clicked) line_start_ = point;

  if (view.tool == Tool::stimulate) {
    heart.client.edit([stroke](Simulation& simulation) { simulation.stimulate(stroke); });
  } else if (view.tool == Tool::scar || view.tool == Tool::erase) {
    heart.client.edit(
        [scar = ScarStroke{stroke, view.tool == Tool::erase}](Simulation& simulation) { simulation.paint_scar(scar); });
  } else if (view.tool == Tool::pacemaker && clicked) {
    heart.client.edit([stroke, period = view.pacemaker_period](Simulation& simulation) {
      simulation.add_pacemaker(stroke, period * simulation.scenario().scales().time);
    });
  } else if (view.tool == Tool::line && !clicked) {
    const Line line{line_start_, point};
    heart.client.edit([line](Simulation& simulation) { simulation.set_line(line); });
  } else if (view.tool == Tool::probe && clicked) {
    // When all are in use, each click moves the next one.
    const bool full = heart.main().scenario().probes.size() == max_probes;
    heart.client.edit([point, moved = full ? probes_moved_++ % max_probes : 0](Simulation& simulation) {
      std::vector<Point> probes = simulation.scenario().probes;
      (probes.size() < max_probes ? probes.emplace_back() : probes[moved]) = point;
      simulation.set_probes(std::move(probes));
    });
  }
}

}  // namespace rotor::app::heart
