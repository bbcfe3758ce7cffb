#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <functional>
#include <optional>
#include <vector>

namespace rotor::render {

struct Ray {
  glm::vec3 origin;
  glm::vec3 direction;  // of length 1

  glm::vec3 at(float distance) const { return origin + distance * direction; }
};

// Takes away what lies further along the normal than the offset. As it comes, that is nothing.
struct Cut {
  glm::vec3 normal{0};
  float offset = 1e9F;

  bool operator==(const Cut&) const = default;
};

// A shape in a box that begins at the origin, held as samples of the signed distance to its surface.
class Solid {
 public:
  static constexpr int margin = 3;  // samples beyond each face of the box

  // Edges come out slightly rounded.
  static Solid from_distance(glm::vec3 size, const std::function<float(glm::vec3)>& signed_distance);
  // For a shape that is made of so many voxels. Their steps are smoothed away.
  static Solid from_voxels(glm::vec3 size, glm::ivec3 voxels, const std::function<bool(glm::vec3)>& contains);

  glm::vec3 size() const { return size_; }
  // Of a sphere around the shape, on the box's upright axis.
  glm::vec3 centre() const { return centre_; }
  float radius() const { return radius_; }

  glm::ivec3 sides() const { return sides_; }
  glm::vec3 spacing() const { return spacing_; }
  const std::vector<float>& samples() const { return samples_; }  // x runs fastest

  // Negative inside. Far from the surface it may be too small.
  float distance(glm::vec3 point, const Cut& cut = {}) const;
  glm::vec3 normal(glm::vec3 point, const Cut& cut = {}) const;
  // How far along the ray it first meets the surface.
  std::optional<float> hit(const Ray& ray, const Cut& cut = {}) const;

 private:
  Solid(glm::vec3 size, glm::ivec3 inner_sides, const std::function<float(glm::vec3)>& sample);

  std::array<std::size_t, 3> strides() const;
  std::vector<float> distances_to_samples(bool inside) const;
  void blur();
  void find_bounding_sphere();

  glm::vec3 size_;
  glm::ivec3 sides_;
  glm::vec3 spacing_;
  std::vector<float> samples_;
  glm::vec3 centre_{0};
  float radius_ = 0;
};

// A camera that circles a solid, with z upwards. Places in its square picture go from (0, 0) at the top left to (1, 1).
struct Viewpoint {
  // In radians: from x towards y, and up from level.
  static Viewpoint orbiting(const Solid& solid, float azimuth, float elevation);
  // The part of its picture that begins at this corner.
  Viewpoint zoomed(glm::vec2 corner, float zoom) const;

  Ray ray(glm::vec2 place) const;
  glm::vec2 place_of(glm::vec3 point) const;

  bool operator==(const Viewpoint&) const = default;

  glm::vec3 eye;
  glm::vec3 forward;
  // From the eye to the picture's corner, one unit ahead, and along its edges.
  glm::vec3 top_left;
  glm::vec3 across;
  glm::vec3 down;
};

}  // namespace rotor::render
