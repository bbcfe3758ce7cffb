#include "app/panels/heart/volume/shape_cache.hpp"

#include <glm/common.hpp>

namespace rotor::app::heart {
namespace {
using namespace cardiac;

render::Solid solid_of(const Anatomy& anatomy) {
  const glm::vec3 size = vector_of(anatomy.size);
  if (!anatomy.image) {
    constexpr double trusted = 0.25;  // further out it may be too long, and a ray would leap over the wall
    return render::Solid::from_distance(size, [&](glm::vec3 point) {
      return static_cast<float>(std::min(anatomy.signed_distance(point_of(point)), trusted));
    });
  }
  const Extent voxels = anatomy.image->extent;
  return render::Solid::from_voxels(size, {voxels.x, voxels.y, voxels.z},
                                    [&](glm::vec3 point) { return anatomy.contains(point_of(point)); });
}

render::Grain grain_of(const Anatomy& anatomy, const Fibres& fibres) {
  constexpr int side = 48;
  render::Grain grain{anatomy.kind == Anatomy::Kind::slab ? glm::ivec3(1, 1, 4 * side) : glm::ivec3(side)};
  const glm::vec3 cell = vector_of(anatomy.size) / glm::vec3(grain.sides);
  for_each_centre({grain.sides.x, grain.sides.y, grain.sides.z}, [&](int x, int y, int z, Point) {
    const PackedFibre fibre = anatomy.fibre_at(point_of((glm::vec3(x, y, z) + 0.5F) * cell), fibres);
    grain.directions.push_back(glm::vec3(fibre[0], fibre[1], fibre[2]) / 127.0F);
  });
  return grain;
}

}  // namespace

const std::shared_ptr<const render::Solid>& ShapeCache::solid(const Anatomy& anatomy) {
  if (!solid_ || anatomy != anatomy_) {
    solid_ = std::make_shared<render::Solid>(solid_of(anatomy));
    anatomy_ = anatomy;
    grain_.reset();
  }
  return solid_;
}

std::shared_ptr<const render::Grain> ShapeCache::grain(const Anatomy& anatomy, const Fibres& fibres) {
  if (fibres.are_isotropic()) return nullptr;
  solid(anatomy);
  if (!grain_ || fibres.angle != fibres_.angle || fibres.rotation != fibres_.rotation) {
    grain_ = std::make_shared<render::Grain>(grain_of(anatomy, fibres));
    fibres_ = fibres;
  }
  return grain_;
}

}  // namespace rotor::app::heart
