#include "render/volume/solid.hpp"

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/glm.hpp>
#include <glm/gtx/component_wise.hpp>

#include <algorithm>

namespace rotor::render {
namespace {
using glm::ivec3;
using glm::vec3;

// About so many, as nearly cubic as the box allows.
ivec3 sides_for(vec3 size, float samples) {
  constexpr float fewest = 3, most = 256;
  const float spacing = std::max(std::cbrt(glm::compMul(size) / samples), glm::compMax(size) / most);
  return glm::max(glm::round(size / spacing), fewest);
}

}  // namespace

Solid::Solid(vec3 size, ivec3 inner_sides, const std::function<float(vec3)>& sample)
    : size_(size), sides_(inner_sides + 2 * margin), spacing_(size / vec3(inner_sides)) {
  samples_.reserve(glm::compMul(sides_));
  for (int z = 0; z < sides_.z; ++z) {
    for (int y = 0; y < sides_.y; ++y) {
      for (int x = 0; x < sides_.x; ++x) samples_.push_back(sample((vec3(x, y, z) + (0.5F - margin)) * spacing_));
    }
  }
}

Solid Solid::from_distance(vec3 size, const std::function<float(vec3)>& signed_distance) {
  Solid solid(size, sides_for(size, 8e5F), signed_distance);
  solid.blur();
  solid.find_bounding_sphere();
  return solid;
}

Solid Solid::from_voxels(vec3 size, ivec3 voxels, const std::function<bool(vec3)>& contains) {
  Solid solid(size, glm::clamp(voxels, sides_for(size, 1e4F), sides_for(size, 2e6F)),
              [&](vec3 point) { return point == glm::clamp(point, vec3(0), size) && contains(point) ? -1.0F : 1.0F; });
  const std::vector<float> to_inside = solid.distances_to_samples(true), to_outside = solid.distances_to_samples(false);
  const float half = glm::compMin(solid.spacing_) / 2;
  std::ranges::transform(to_inside, to_outside, solid.samples_.begin(),
                         [half](float in, float out) { return in > 0 ? in - half : half - out; });
  for (int pass = 0; pass < 3; ++pass) solid.blur();
  // Or a thin wall would be blurred away.
  std::ranges::transform(solid.samples_, to_inside, solid.samples_.begin(),
                         [half](float blurred, float in) { return in > 0 ? blurred : std::min(blurred, -half / 4); });
  solid.find_bounding_sphere();
  return solid;
}

std::array<std::size_t, 3> Solid::strides() const {
  return {1, static_cast<std::size_t>(sides_.x), static_cast<std::size_t>(sides_.x) * sides_.y};
}

// Axis by axis. A neighbour beyond the end of a row is one in the margin of the next, which does no harm.
std::vector<float> Solid::distances_to_samples(bool inside) const {
  constexpr int reach = 6;
  const float furthest = reach * glm::compMax(spacing_);
  std::vector<float> squares(samples_.size());
  std::ranges::transform(samples_, squares.begin(),
                         [&](float sample) { return (sample < 0) == inside ? 0 : furthest * furthest; });
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<float> before = squares;
    for (int steps = 1; steps < reach; ++steps) {
      const std::size_t away = steps * strides()[axis];
      const float length = static_cast<float>(steps) * spacing_[axis], square = length * length;
      for (std::size_t i = away; i < squares.size(); ++i) squares[i] = std::min(squares[i], before[i - away] + square);
      for (std::size_t i = away; i < squares.size(); ++i)
        squares[i - away] = std::min(squares[i - away], before[i] + square);
    }
  }
  for (float& square : squares) square = std::sqrt(square);
  return squares;
}

void Solid::blur() {
  for (const std::size_t away : strides()) {
    const std::vector<float> before = samples_;
    for (std::size_t i = away; i + away < before.size(); ++i)
      samples_[i] = (before[i - away] + 2 * before[i] + before[i + away]) / 4;
  }
}

void Solid::find_bounding_sphere() {
  const auto position = [&](int x, int y, int z) { return (vec3(x, y, z) + (0.5F - margin)) * spacing_; };
  std::vector<glm::vec2> layers;  // how far each reaches from the axis, and its height
  auto sample = samples_.begin();
  for (int z = 0; z < sides_.z; ++z) {
    float reach = -1;
    for (int y = 0; y < sides_.y; ++y) {
      for (int x = 0; x < sides_.x; ++x) {
        if (*sample++ < 0) reach = std::max(reach, glm::length(glm::vec2(position(x, y, z) - size_ / 2.0F)));
      }
    }
    if (reach >= 0) layers.emplace_back(reach, position(0, 0, z).z);
  }
  centre_ = size_ / 2.0F;
  radius_ = glm::length(centre_);
  for (const glm::vec2 middle : layers) {
    float radius = 0;
    for (const glm::vec2 layer : layers) radius = std::max(radius, glm::length(layer - glm::vec2(0, middle.y)));
    radius += glm::length(spacing_) / 2;
    if (radius >= radius_) continue;
    radius_ = radius;
    centre_.z = middle.y;
  }
}

float Solid::distance(vec3 point, const Cut& cut) const {
  const vec3 exact = point / spacing_ + (margin - 0.5F), within = glm::clamp(exact, vec3(0), vec3(sides_) - 1.001F);
  const ivec3 first(within);
  const vec3 share = within - vec3(first);
  const auto [one, row, layer] = strides();
  const float* const corner = &samples_[first.x * one + first.y * row + first.z * layer];
  const auto in_row = [&](const float* at) { return glm::mix(at[0], at[1], share.x); };
  const float between = glm::mix(glm::mix(in_row(corner), in_row(corner + row), share.y),
                                 glm::mix(in_row(corner + layer), in_row(corner + layer + row), share.y), share.z);
  return std::max({between, glm::compMax(glm::max(-point, point - size_)), glm::dot(cut.normal, point) - cut.offset});
}

vec3 Solid::normal(vec3 point, const Cut& cut) const {
  vec3 slope;
  for (int axis = 0; axis < 3; ++axis) {
    vec3 step(0);
    step[axis] = spacing_[axis];
    slope[axis] = (distance(point + step, cut) - distance(point - step, cut)) / spacing_[axis];
  }
  return glm::length(slope) > 0 ? glm::normalize(slope) : vec3(0, 0, 1);
}

std::optional<float> Solid::hit(const Ray& ray, const Cut& cut) const {
  const float middle = glm::dot(centre_ - ray.origin, ray.direction), shortest_step = radius_ / 500;
  if (glm::distance(ray.at(middle), centre_) > radius_) return std::nullopt;
  for (float along = std::max(middle - radius_, 0.0F); along < middle + radius_;) {
    const float left = distance(ray.at(along), cut);
    if (left < shortest_step / 2) return along + left;
    along += std::max(left, shortest_step);
  }
  return std::nullopt;
}

Viewpoint Viewpoint::orbiting(const Solid& solid, float azimuth, float elevation) {
  constexpr float radii_away = 4.5F, width = 2.14F / radii_away;
  const vec3 back(std::cos(azimuth) * std::cos(elevation), std::sin(azimuth) * std::cos(elevation),
                  std::sin(elevation));
  const vec3 across = width * vec3(-std::sin(azimuth), std::cos(azimuth), 0), down = glm::cross(across, back);
  return {solid.centre() + radii_away * solid.radius() * back, -back, -back - (across + down) / 2.0F, across, down};
}

Viewpoint Viewpoint::zoomed(glm::vec2 corner, float zoom) const {
  return {eye, forward, top_left + corner.x * across + corner.y * down, across / zoom, down / zoom};
}

Ray Viewpoint::ray(glm::vec2 place) const {
  return {eye, glm::normalize(top_left + place.x * across + place.y * down)};
}

glm::vec2 Viewpoint::place_of(vec3 point) const {
  const vec3 in_picture = (point - eye) / std::max(glm::dot(point - eye, forward), 1e-3F) - top_left;
  return glm::vec2(glm::dot(in_picture, across), glm::dot(in_picture, down)) / glm::dot(across, across);
}

}  // namespace rotor::render
