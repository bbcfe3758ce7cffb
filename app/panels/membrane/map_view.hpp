#pragma once

#include <optional>

#include "app/panels/membrane/controller.hpp"
#include "app/ui/widget_rects.hpp"
#include "render/texture.hpp"

namespace rotor::app::psys {

// A pixel for each membrane, to zoom into, drag and click.
class MapView {
 public:
  void draw(Controller& controller, ui::Rect area, bool with_controls);
  MapRequest request(const Snapshot& snapshot, ui::Rect area) const;
  void show_all() { camera_.reset(); }
  void show_next_quantity(const Snapshot& snapshot);

 private:
  struct Camera {
    double x = 0;  // the point in the middle, in membranes
    double y = 0;
    double scale = 1;  // pixels to a membrane
  };

  // The answers that are too small to see, and so get a dot each, by the first membrane under their pixel.
  std::vector<MapPoint> dots(const Camera& camera) const;
  void click(Controller& controller, double x, double y, Camera& camera) const;
  Camera move_camera(Controller& controller, ui::Rect area);

  MapQuantity quantity_for(const Snapshot& snapshot) const;
  void paint(const Snapshot& snapshot);
  ImU32 colour_of(const Snapshot& snapshot, int value) const;
  void draw_picture(const Snapshot& snapshot, const Camera& camera, ui::Rect area) const;
  void draw_legend(const Snapshot& snapshot, ui::Rect area) const;
  void draw_controls(const Snapshot& snapshot, ui::Rect area);

  std::optional<Camera> camera_;  // empty while the whole map is on show
  MapQuantity quantity_ = MapQuantity::Progress;
  std::shared_ptr<const Snapshot> painted_;
  ImU32 painted_on_ = 0;
  std::optional<render::Texture> texture_;
  int min_value_ = 0;  // of the values in the picture
  int max_value_ = 0;
};

}  // namespace rotor::app::psys
