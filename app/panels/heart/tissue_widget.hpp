#pragma once

#include <optional>

#include "app/panels/heart/tissue_picture.hpp"

namespace rotor::app::heart {

// The tissue on the screen, with the tools, zoom and pan that the pointer works on it.
class TissueWidget {
 public:
  // In the largest square that fits.
  void draw(Heart& heart, ui::Rect where, bool with_colour_bar, int lane = 0);

 private:
  void handle_pointer(const Scene& scene);
  void use_tool(Heart& heart, cardiac::Point point, bool clicked);

  std::optional<cardiac::Point> stroke_end_;
  cardiac::Point grabbed_;
  std::size_t probes_moved_ = 0;
};

}  // namespace rotor::app::heart
