#pragma once

#include "app/panels/heart/heart.hpp"
#include "render/picture_strip.hpp"

// Draws the tissue into any draw list, so that the screen and exported pictures look alike.
namespace rotor::app::heart {

struct Scene {
  Heart& heart;
  ImDrawList& list;
  ui::Rect square;
  Camera camera;
  int lane = 0;
  float pixel_scale = 1;  // real pixels to one of the list's
  bool is_saved = false;
  bool has_overlays = true;

  const cardiac::Snapshot::Lane& state() const { return heart.snapshot().lanes[lane]; }
  bool is_volume() const { return state().scenario().anatomy.has_value(); }
  ImVec2 at(cardiac::Point point) const;
  float length(double share_of_tissue) const;
  // Marks grow with the picture; this is 1 in a 1920 x 1080 window.
  float unit() const { return std::max(square.size().x / 900, 0.5F); }
};

// `target_size` is that of the whole screen or picture that the list will be rendered to.
void draw_field(const Scene& scene, ImVec2 target_size);
void draw_colour_bar(const Scene& scene, ui::Rect where, ImU32 text_colour);
// Off the screen, for a file.
render::Image render_tissue(Heart& heart, int side, const Camera& camera, bool with_overlays);
render::ColourBar colour_bar_of(const Scene& scene);
// What the colours mean, where the colour bar has no room to say it; otherwise empty.
std::string layer_caption(const Scene& scene);

}  // namespace rotor::app::heart
