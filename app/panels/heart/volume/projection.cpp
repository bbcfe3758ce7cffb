#include "app/panels/heart/volume/projection.hpp"

#include <glm/glm.hpp>

#include <numbers>

namespace rotor::app::heart {
namespace {
using namespace cardiac;

// The azimuth and elevation from which a shape is first seen.
glm::vec2 first_angles(const Anatomy& anatomy) {
  return anatomy.kind == Anatomy::Kind::ventricle ? glm::vec2(-0.3F, 0.36F) : glm::vec2(-1.12F, 0.6F);
}

render::Viewpoint viewpoint_of(const render::Solid& solid, const Anatomy& anatomy, const Camera& camera) {
  const glm::vec2 angles = first_angles(anatomy) + glm::vec2(camera.azimuth, camera.elevation);
  return render::Viewpoint::orbiting(solid, angles.x, angles.y)
      .zoomed({camera.corner.x, camera.corner.y}, static_cast<float>(camera.zoom));
}

render::Cut cut_of(const View& view, glm::vec3 size) {
  if (!view.cut_towards) return {};
  const glm::vec3 normal = vector_of(*view.cut_towards);
  const float across = glm::dot(normal, size);
  return {normal, std::max(across, 0.0F) - static_cast<float>(view.cut_depth) * std::abs(across)};
}

}  // namespace

Projection::Projection(const Scene& scene)
    : solid_(scene.heart.shapes.solid(scene.state().scenario().anatomy.value())),
      viewpoint_(viewpoint_of(*solid_, scene.state().scenario().anatomy.value(), scene.camera)),
      cut_(cut_of(scene.heart.view, solid_->size())),
      square_(scene.square),
      cell_(1.0F / static_cast<float>(scene.state().scenario().n)) {}

ImVec2 Projection::to_screen(Point point) const {
  const glm::vec2 place = viewpoint_.place_of(vector_of(point));
  return square_.min + ImVec2(place.x, place.y) * square_.size();
}

float Projection::scale() const {
  return square_.size().x / (glm::length(viewpoint_.across) * glm::distance(viewpoint_.eye, solid_->centre()));
}

bool Projection::hides(Point point) const {
  const glm::vec3 at = vector_of(point);
  const float near = 0.12F * solid_->radius() + 2 * cell_;
  const std::optional<float> hit = solid_->hit({viewpoint_.eye, glm::normalize(at - viewpoint_.eye)}, cut_);
  return glm::dot(cut_.normal, at) > cut_.offset + cell_ || (hit && *hit < glm::distance(at, viewpoint_.eye) - near);
}

std::optional<Projection::Spot> Projection::spot_at(ImVec2 pixel) const {
  const ImVec2 place = (pixel - square_.min) / square_.size();
  const render::Ray ray = viewpoint_.ray({place.x, place.y});
  const std::optional<float> hit = solid_->hit(ray, cut_);
  if (!hit) return std::nullopt;
  const render::Ray inwards{ray.at(*hit), -solid_->normal(ray.at(*hit), cut_)};
  const float deepest = 0.6F * solid_->radius();  // from a slab's edge, the wall would be its whole width
  float depth = cell_;
  while (depth < deepest && solid_->distance(inwards.at(depth)) < 0) depth += deepest / 100;
  const glm::vec3 inside = 0.9999F * solid_->size();
  const auto at = [&](float along) { return point_of(glm::clamp(inwards.at(along), glm::vec3(0), inside)); };
  return Spot{at(0.75F * cell_), at(depth)};
}

void toggle_cut(Heart& heart) {
  const std::optional<Anatomy>& anatomy = heart.main().scenario().anatomy;
  if (std::exchange(heart.view.cut_towards, std::nullopt) || !anatomy) return;
  const glm::vec3 back = -viewpoint_of(*heart.shapes.solid(*anatomy), *anatomy, heart.view.camera).forward;
  const int axis = std::ranges::max({0, 1, 2}, {}, [&](int i) { return std::abs(back[i]); });
  glm::vec3 normal(0);
  normal[axis] = glm::sign(back[axis]);
  heart.view.cut_towards = point_of(normal);
}

void orbit(Heart& heart, double azimuth, double elevation) {
  constexpr double steepest = 1.55;
  const std::optional<Anatomy>& anatomy = heart.main().scenario().anatomy;
  if (!anatomy) return;
  Camera& camera = heart.view.camera;
  const double first = first_angles(*anatomy).y;
  camera.azimuth = std::remainder(camera.azimuth + azimuth, 2 * std::numbers::pi);
  camera.elevation = std::clamp(camera.elevation + elevation, -steepest - first, steepest - first);
}

}  // namespace rotor::app::heart
