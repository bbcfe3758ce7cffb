#pragma once

#include "app/panels/heart/tissue_picture.hpp"

namespace rotor::app::heart {

// Between a scene's square and the volume in it. The scene's scenario must have an anatomy.
class Projection {
 public:
  explicit Projection(const Scene& scene);

  const std::shared_ptr<const render::Solid>& solid() const { return solid_; }
  const render::Viewpoint& viewpoint() const { return viewpoint_; }
  const render::Cut& cut() const { return cut_; }

  ImVec2 to_screen(cardiac::Point point) const;
  // Pixels to a width of the tissue, as far away as its centre.
  float scale() const;
  // Whether other tissue lies before a point that is near the surface, or the cut has taken it away.
  bool hides(cardiac::Point point) const;

  struct Spot {
    cardiac::Point near;  // in the first cell under the surface
    cardiac::Point far;   // straight through the wall from there
  };
  std::optional<Spot> spot_at(ImVec2 pixel) const;

 private:
  std::shared_ptr<const render::Solid> solid_;
  render::Viewpoint viewpoint_;
  render::Cut cut_;
  ui::Rect square_;
  float cell_;
};

// Switches the cut off, or on across the axis that points most nearly at the viewer.
void toggle_cut(Heart& heart);
// By radians. The camera stops short of the poles.
void orbit(Heart& heart, double azimuth, double elevation);

}  // namespace rotor::app::heart
