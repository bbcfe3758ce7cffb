#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "sim/cardiac/model/shape.hpp"

namespace rotor::cardiac {

// Cells along each axis.
struct Extent {
  int x = 0;
  int y = 0;
  int z = 1;

  long long cells() const { return static_cast<long long>(x) * y * z; }
  bool operator==(const Extent&) const = default;
};

// Which way the muscle runs, and how much that matters. Angles are in degrees.
struct Fibres {
  double across = 1;    // diffusion across them, as a share of that along them
  double angle = 0;     // from x towards y; in a ventricle, on its inner surface, from its circumference upwards
  double rotation = 0;  // what the angle gains through a slab's depth or a ventricle's wall

  bool are_isotropic() const { return across == 1; }
  bool operator==(const Fibres&) const = default;
};

// A unit vector, in 127ths.
using PackedFibre = std::array<std::int8_t, 3>;
PackedFibre pack_fibre(Point direction);  // of any length

// A user's own shape.
struct VoxelImage {
  struct Voxel {
    std::int8_t is_tissue;
    PackedFibre fibre;  // zeros where the image gives none
  };

  Extent extent;
  Point size;                 // of the whole, in the file's unit
  std::vector<Voxel> voxels;  // x runs fastest
  std::filesystem::path file;
};

// The shape of a three-dimensional tissue, in a box whose width is 1.
struct Anatomy {
  enum class Kind { slab, ventricle, image };

  static constexpr double ventricle_width = 70;  // mm
  static constexpr Fibres ventricle_fibres{0.25, 60, -120};

  static Anatomy slab(Point size) { return {Kind::slab, {1, size.y / size.x, size.z / size.x}}; }
  // Its apex points towards z = 0, and its base is open.
  static Anatomy ventricle();
  static Anatomy of(std::shared_ptr<const VoxelImage> image);

  Kind kind = Kind::slab;
  Point size{1, 1, 1};
  std::shared_ptr<const VoxelImage> image;

  // Of the box, when it is n cells wide.
  Extent extent(int n) const;
  // How many of those are tissue.
  long long cells(int n) const;
  // For a point in the box.
  bool contains(Point point) const;
  // To the surface, and negative inside. It is close near the surface; for an image it tells nothing beyond a voxel.
  double signed_distance(Point point) const;
  PackedFibre fibre_at(Point point, const Fibres& fibres) const;

  bool operator==(const Anatomy&) const = default;
};

// The finest grid, up to n, on which two cores still show a small model moving.
int cpu_grid_for(const Anatomy& anatomy, int n);

// Calls visit(x, y, z, centre) for every cell of a box n cells wide, in the order in which they are stored.
template <class Visit>
void for_each_centre(Extent extent, Visit&& visit) {
  const double cell = 1.0 / extent.x;
  for (int z = 0; z < extent.z; ++z) {
    for (int y = 0; y < extent.y; ++y) {
      for (int x = 0; x < extent.x; ++x) visit(x, y, z, Point{(x + 0.5) * cell, (y + 0.5) * cell, (z + 0.5) * cell});
    }
  }
}

}  // namespace rotor::cardiac
