#pragma once

#include <memory>

#include "render/field_painter.hpp"
#include "render/volume/ray_budget.hpp"
#include "render/volume/solid.hpp"
#include "support/stopwatch.hpp"

namespace rotor::render {

// Directions of length 1, at the centres of equal cells that fill a solid's box. x runs fastest.
struct Grain {
  glm::ivec3 sides;
  std::vector<glm::vec3> directions;
};

// Casts rays at a field that fills a solid. It keeps where they met the surface for as long as the view stands still,
// and casts fewer of them where the graphics driver is slow.
class VolumePainter {
 public:
  struct View {
    std::shared_ptr<const Solid> solid;
    std::shared_ptr<const Grain> grain;  // drawn as fine streaks, if there is one
    Viewpoint viewpoint;
    Cut cut;
    float cell = 0;  // the width of one of the field's texels, the first of which begins at the origin

    bool operator==(const View&) const = default;
  };

  struct Field {
    // Four bytes a cell: two values times the third, which is whether it has any, and whether it is a hole.
    const Texture* texture = nullptr;
    long long edition = 0;  // changes when the texels do
    FieldLook look;
    bool see_through = false;
    // Seen through, the field shows where its first value is this: as a front if the second is below that, else
    // faintly.
    glm::vec2 front{0.5F, 1};

    bool operator==(const Field&) const = default;
  };

  enum class Quality {
    moving,  // quick, since another picture follows at once
    still,   // quick while it changes, and sharp soon after
    sharp    // at least a ray a pixel
  };

  using Curve = std::vector<glm::vec3>;

  // Makes a square picture so many pixels wide. Curves show through what lies before them, but dimmed.
  void cast(const View& view, const Field& field, std::span<const Curve> curves, int pixels, Quality quality);
  // The latest picture, at left, top, right, bottom in shares of the viewport.
  void paint(glm::vec4 target);
  // Whether another cast would give a sharper picture, though nothing has changed.
  bool will_sharpen() const { return will_sharpen_; }
  int rays_across() const { return picture_ ? picture_->width() : 0; }

 private:
  int choose_rays(const Field& field, int pixels, Quality quality);
  void take_shape(const View& view);
  void set_view(Shader& shader);
  void find_surface(int rays);
  void find_walls();
  void colour_surface(const Field& field);
  void draw_curves(std::span<const Curve> curves, int pixels);
  glm::vec2 depth_range() const;

  Shader surface_shader_{"rectangle.vert", {"volume/rays.glsl", "volume/surface.frag"}};
  Shader walls_shader_{"rectangle.vert", {"volume/rays.glsl", "volume/walls.frag"}};
  Shader backdrop_shader_{"rectangle.vert", {"volume/rays.glsl", "volume/field.glsl", "volume/backdrop.frag"}};
  Shader opaque_shader_{"rectangle.vert",
                        {"colouring.glsl", "volume/rays.glsl", "volume/field.glsl", "volume/opaque.frag"}};
  Shader see_through_shader_{"rectangle.vert",
                             {"colouring.glsl", "volume/rays.glsl", "volume/field.glsl", "volume/see_through.frag"}};
  Shader curve_shader_{"volume/curve.vert", {"volume/curve.frag"}};
  Shader screen_shader_{"rectangle.vert", {"volume/screen.frag"}};
  Colouring colouring_;

  View view_{};
  Field field_{};
  std::optional<Texture> distances_, grain_, noise_;
  std::optional<Texture> hits_, lights_, walls_, picture_, curves_;
  // A depth buffer that marks the rays which hit. Only its test lets a software driver skip the others.
  std::optional<Texture> coverage_;

  bool has_walls_ = false;

  RayCost surface_cost_, walls_cost_;
  std::array<RayCost, 2> colour_costs_;  // opaque, and seen through
  RayDensity quick_density_, sharp_density_;
  Stopwatch since_view_changed_, since_field_changed_;
  bool will_sharpen_ = false;
};

}  // namespace rotor::render
