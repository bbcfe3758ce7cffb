#pragma once

#include <optional>

#include "app/panels/heart/tissue_picture.hpp"

namespace rotor::app::heart {

// The tissue on the screen, with the tools, zoom, pan and orbit that the pointer works on it.
class TissueWidget {
 public:
  // In the largest square that fits.
  void draw(Heart& heart, ui::Rect where, bool with_colour_bar, int lane = 0);

 private:
  void handle_pointer(const Scene& scene);
  void handle_sheet_buttons(const Scene& scene, ImVec2 pointer);
  void handle_volume_buttons(const Scene& scene, ImVec2 pointer);
  void scar_through_wall(const Scene& scene, ImVec2 pointer);
  void use_tool(Heart& heart, cardiac::Point point, bool clicked);

  std::optional<cardiac::Point> stroke_end_;
  cardiac::Point grabbed_;  // in the picture
  cardiac::Point line_start_;
  // What the left button does to a volume until it is let go.
  enum class Drag { undecided, orbit, tool } drag_ = Drag::undecided;
  ImVec2 last_pointer_;
  std::size_t probes_moved_ = 0;
};

}  // namespace rotor::app::heart
