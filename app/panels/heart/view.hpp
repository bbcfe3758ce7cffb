#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "app/ui/widget_rects.hpp"
#include "sim/cardiac/model/shape.hpp"

namespace rotor::app::heart {

// Which part of the tissue fills a square on the screen.
struct Camera {
  static constexpr double closest_zoom = 256;

  cardiac::Point corner;
  double zoom = 1;
  // How far it has gone around a volume, and up, in radians. The corner and the zoom then crop that picture.
  double azimuth = 0;
  double elevation = 0;

  bool operator==(const Camera&) const = default;

  ImVec2 to_screen(cardiac::Point point, ui::Rect square) const {
    const ImVec2 share{static_cast<float>((point.x - corner.x) * zoom),
                       static_cast<float>((point.y - corner.y) * zoom)};
    return square.min + share * square.size();
  }

  cardiac::Point to_tissue(ImVec2 pixel, ui::Rect square) const {
    const ImVec2 share = (pixel - square.min) / square.size();
    return {corner.x + share.x / zoom, corner.y + share.y / zoom};
  }

  // Zooms, and brings a point of the tissue to a pixel as far as the tissue's edges allow.
  void place(cardiac::Point point, ImVec2 pixel, ui::Rect square, double new_zoom) {
    zoom = std::clamp(new_zoom, 1.0, closest_zoom);
    const cardiac::Point there = to_tissue(pixel, square);
    corner = {std::clamp(corner.x + point.x - there.x, 0.0, 1 - 1 / zoom),
              std::clamp(corner.y + point.y - there.y, 0.0, 1 - 1 / zoom)};
  }
};

enum class Field { e, r, phase, variable, activation };
enum class Tool { stimulate, scar, erase, pacemaker, probe, line };
// What stands beside the tissue, unless the kernel tab is open.
enum class Column { signals, equations, restitution };
enum class Tab { tissue, model, kernel, output };
// What fills the middle of the window while the kernel tab is open.
enum class Stage { tissue, comparison, source, warp, race, speedups, shapes, roofline, cards, check };

// The lecturer's choices that do not concern the simulation.
struct View {
  static constexpr double min_brush = 0.003, max_brush = 0.3;
  static constexpr double min_cut = 0.02, max_cut = 0.98;

  Tab tab = Tab::tissue;
  Stage stage = Stage::tissue;
  Column column = Column::signals;
  Field field = Field::e;
  std::string variable;  // its full name, for Field::variable
  Camera camera;
  bool show_blocks = false;
  Tool tool = Tool::stimulate;
  double brush = 0.03;           // its radius, as a share of the tissue's width
  double pacemaker_period = 80;  // times the model's scale of time

  // These are for volumes.
  bool see_through = false;
  bool turns = false;
  std::optional<cardiac::Point> cut_towards;  // the axis that points to the side which is taken away
  double cut_depth = 0.5;                     // as a share of the box

  Stage shown_stage() const { return tab == Tab::kernel ? stage : Stage::tissue; }
  bool shows(Column wanted) const { return tab != Tab::kernel && column == wanted; }
  void show(Column wanted) {
    column = wanted;
    if (tab == Tab::kernel) tab = Tab::model;
  }
  void toggle_activation_map() { field = field == Field::activation ? Field::e : Field::activation; }
};

}  // namespace rotor::app::heart
