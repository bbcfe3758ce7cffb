#pragma once

#include "app/panels/heart/heart.hpp"

// Draws the tissue into any draw list, so that the screen and exported pictures look alike.
namespace rotor::app::heart {

struct Scene {
  Heart& heart;
  ImDrawList& list;
  ui::Rect square;
  Camera camera;
  int lane = 0;

  const cardiac::Snapshot::Lane& state() const { return heart.snapshot().lanes[lane]; }
  ImVec2 at(cardiac::Point point) const { return camera.to_screen(point, square); }
  float length(double share_of_tissue) const {
    return static_cast<float>(share_of_tissue * camera.zoom) * square.size().x;
  }
  // Marks grow with the picture; this is 1 in a 1920 x 1080 window.
  float unit() const { return std::max(square.size().x / 900, 0.5F); }
};

// `target_size` is that of the whole screen or picture that the list will be rendered to.
void draw_field(const Scene& scene, ImVec2 target_size);
void draw_colour_bar(const Scene& scene, ui::Rect where, ImU32 text_colour);

}  // namespace rotor::app::heart
