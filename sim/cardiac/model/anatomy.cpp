#include "sim/cardiac/model/anatomy.hpp"

#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>

namespace rotor::cardiac {
namespace {
using glm::dvec3;

dvec3 vector_of(Point point) { return {point.x, point.y, point.z}; }

// The wall lies between two spheroids about the origin, in mm, and is cut off above the base.
namespace ventricle {

constexpr double inner_radius = 25, inner_length = 60, wall = 10, base = 15;

dvec3 in_millimetres(Point point) {
  return vector_of(point) * Anatomy::ventricle_width - (dvec3(inner_radius, inner_radius, inner_length) + wall);
}

// Of the spheroid at a depth from 0 on the inside to 1 on the outside.
dvec3 semi_axes(double depth) { return dvec3(inner_radius, inner_radius, inner_length) + wall * depth; }

// 1 on that spheroid, and less within it.
double level(dvec3 at, double depth) { return glm::length(at / semi_axes(depth)); }

dvec3 outwards(dvec3 at, double depth) { return at / (semi_axes(depth) * semi_axes(depth)); }

double distance_to_spheroid(dvec3 at, double depth) {
  const double here = level(at, depth);
  return here == 0 ? -semi_axes(depth).x : here * (here - 1) / glm::length(outwards(at, depth));
}

// The inverse of the level is nearly linear in the depth, so two secants come within a thousandth.
double depth_of(dvec3 at) {
  const double inside = 1 / level(at, 0), slope = 1 / level(at, 1) - inside, first = (1 - inside) / slope;
  return first + (1 - 1 / level(at, first)) / slope;
}

dvec3 fibre(dvec3 at, const Fibres& fibres) {
  const double depth = depth_of(at), angle = glm::radians(fibres.angle + fibres.rotation * depth);
  const dvec3 around = at.x == 0 && at.y == 0 ? dvec3(1, 0, 0) : glm::normalize(dvec3(-at.y, at.x, 0));
  return around * std::cos(angle) + glm::cross(glm::normalize(outwards(at, depth)), around) * std::sin(angle);
}

}  // namespace ventricle

dvec3 in_voxels(const Anatomy& anatomy, Point point) {
  const Extent extent = anatomy.image->extent;
  return vector_of(point) / vector_of(anatomy.size) * dvec3(extent.x, extent.y, extent.z);
}

VoxelImage::Voxel voxel_at(const VoxelImage& image, dvec3 at) {
  const Extent extent = image.extent;
  if (!(at.x >= 0 && at.y >= 0 && at.z >= 0 && at.x < extent.x && at.y < extent.y && at.z < extent.z)) return {};
  const glm::i64vec3 whole(at);
  return image.voxels[(whole.z * extent.y + whole.y) * extent.x + whole.x];
}

// From 0 to 1, between the eight nearest voxels.
double share_of_tissue(const VoxelImage& image, dvec3 at) {
  const dvec3 first = glm::floor(at - 0.5), beyond = at - 0.5 - first;
  double sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const dvec3 step(corner & 1, corner >> 1 & 1, corner >> 2), weight = glm::mix(1.0 - beyond, beyond, step);
    sum += weight.x * weight.y * weight.z * voxel_at(image, first + step).is_tissue;
  }
  return sum;
}

}  // namespace

PackedFibre pack_fibre(Point direction) {
  const double length = glm::length(vector_of(direction));
  if (!std::isnormal(length)) return {};
  const auto part = [&](double value) { return static_cast<std::int8_t>(std::lround(127 * (value / length))); };
  return {part(direction.x), part(direction.y), part(direction.z)};
}

Anatomy Anatomy::ventricle() {
  return {Kind::ventricle, {1, 1, (ventricle::inner_length + ventricle::wall + ventricle::base) / ventricle_width}};
}

Anatomy Anatomy::of(std::shared_ptr<const VoxelImage> image) {
  const Point size = slab(image->size).size;
  return {Kind::image, size, std::move(image)};
}

Extent Anatomy::extent(int n) const {
  const auto along = [n](double side) { return static_cast<int>(std::clamp(std::round(side * n), 1.0, 1e6)); };
  return {n, along(size.y), along(size.z)};
}

long long Anatomy::cells(int n) const {
  if (kind == Kind::slab) return extent(n).cells();
  long long count = 0;
  for_each_centre(extent(n), [&](int, int, int, Point centre) { count += contains(centre) ? 1 : 0; });
  return count;
}

int cpu_grid_for(const Anatomy& anatomy, int n) {
  constexpr int trial = 48;
  constexpr double cells = 200'000;
  const double finest = trial * std::cbrt(cells / static_cast<double>(std::max(anatomy.cells(trial), 1LL)));
  return std::min(n, std::max(static_cast<int>(finest), 3));
}

bool Anatomy::contains(Point point) const {
  if (kind == Kind::slab) return true;
  if (kind == Kind::image) return voxel_at(*image, in_voxels(*this, point)).is_tissue != 0;
  const dvec3 at = ventricle::in_millimetres(point);
  return at.z <= ventricle::base && ventricle::level(at, 1) <= 1 && ventricle::level(at, 0) >= 1;
}

double Anatomy::signed_distance(Point point) const {
  if (kind == Kind::image) return (0.5 - share_of_tissue(*image, in_voxels(*this, point))) / image->extent.x;
  if (kind == Kind::slab) {
    const dvec3 half = vector_of(size) / 2.0, beyond = glm::abs(vector_of(point) - half) - half;
    return glm::length(glm::max(beyond, 0.0)) + std::min(std::max({beyond.x, beyond.y, beyond.z}), 0.0);
  }
  const dvec3 at = ventricle::in_millimetres(point);
  return std::max({ventricle::distance_to_spheroid(at, 1), -ventricle::distance_to_spheroid(at, 0),
                   at.z - ventricle::base}) /
         ventricle_width;
}

PackedFibre Anatomy::fibre_at(Point point, const Fibres& fibres) const {
  if (kind == Kind::ventricle) {
    const dvec3 fibre = ventricle::fibre(ventricle::in_millimetres(point), fibres);
    return pack_fibre({fibre.x, fibre.y, fibre.z});
  }
  if (kind == Kind::image) {
    if (const PackedFibre own = voxel_at(*image, in_voxels(*this, point)).fibre; own != PackedFibre{}) return own;
  }
  const double angle = glm::radians(fibres.angle + fibres.rotation * point.z / size.z);
  return pack_fibre({std::cos(angle), std::sin(angle), 0});
}

}  // namespace rotor::cardiac
