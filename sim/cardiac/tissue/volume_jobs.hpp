#pragma once

#include "sim/cardiac/tissue/diagnostic_jobs.hpp"
#include "sim/cell/kernels/voxel.hpp"

// The jobs that have to know that a tissue has three dimensions. Most are called with a row of its tall sheet.
namespace rotor::cardiac {

// For a shape in cells.
ROTOR_HOST_DEVICE bool covers_voxel(const Shape& cells, int x, int y, int z) {
  const Point at{x + 0.5 - cells.from.x, y + 0.5 - cells.from.y, z + 0.5 - cells.from.z};
  const Point line{cells.to.x - cells.from.x, cells.to.y - cells.from.y, cells.to.z - cells.from.z};
  if (cells.radius == 0) return at.x >= 0 && at.y >= 0 && at.z >= 0 && at.x < line.x && at.y < line.y && at.z < line.z;
  const auto dot = [](Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; };
  const double share = std::min(std::max(dot(at, line) / std::max(dot(line, line), 1e-9), 0.0), 1.0);
  const Point away{at.x - share * line.x, at.y - share * line.y, at.z - share * line.z};
  return dot(away, away) <= cells.radius * cells.radius;
}

template <class Real>
struct VolumePaintJob {
  VolumeGrid<Real> grid;
  Paint paint;
  Real value;
  Shape cells;

  ROTOR_HOST_DEVICE void operator()(int x, int row) const {
    const auto i = grid.index(x, row);
    if (grid.scar[i] != outside_code && covers_voxel(cells, x, row % grid.height, row / grid.height))
      paint_cell<Real>(grid, i, paint, value);
  }
};

// Writes what the scar mask implies into the voxels that the stencil reads, and switches their stimulus off.
template <class Real>
struct OpenFacesJob {
  VolumeGrid<Real> grid;
  cell::Voxel* voxels;

  ROTOR_HOST_DEVICE void operator()(int x, int row) const {
    const int y = row % grid.height, z = row / grid.height;
    cell::Voxel& voxel = voxels[grid.index(x, row)];
    voxel &= cell::fibre_bits;
    if (!grid.is_healthy(x, y, z)) return;
    voxel |= cell::healthy_bit;
    for (int side = -1; side <= 1; side += 2) {
      if (grid.is_healthy(x + side, y, z)) voxel |= cell::face_bit(0, side);
      if (grid.is_healthy(x, y + side, z)) voxel |= cell::face_bit(1, side);
      if (grid.is_healthy(x, y, z + side)) voxel |= cell::face_bit(2, side);
    }
  }
};

template <class Real>
struct PaceJob {
  VolumeGrid<Real> grid;
  cell::Voxel* voxels;
  Shape cells;

  ROTOR_HOST_DEVICE void operator()(int x, int row) const {
    if (covers_voxel(cells, x, row % grid.height, row / grid.height)) voxels[grid.index(x, row)] |= cell::paced_bit;
  }
};

// The index of the cell at a point, or of the nearest one around it that is in the shape, or -1. Grids of two sizes do
// not agree on where a surface lies.
template <class Real>
ROTOR_HOST_DEVICE std::ptrdiff_t cell_near(const VolumeGrid<Real>& grid, Point point) {
  const auto cell = [&](double at, int cells) { return std::min(std::max(int(at * grid.n), 0), cells - 1); };
  const int x = cell(point.x, grid.n), y = cell(point.y, grid.height), z = cell(point.z, grid.depth);
  if (grid.scar[grid.voxel(x, y, z)] != outside_code) return grid.voxel(x, y, z);
  std::ptrdiff_t nearest = -1;
  for (int around = 0, least = 4; around < 27; ++around) {
    const int dx = around % 3 - 1, dy = around / 3 % 3 - 1, dz = around / 9 - 1, distance = dx * dx + dy * dy + dz * dz;
    if (distance >= least || !grid.is_healthy(x + dx, y + dy, z + dz)) continue;
    least = distance;
    nearest = grid.voxel(x + dx, y + dy, z + dz);
  }
  return nearest;
}

// Each cell takes the nearest one's state and scar.
template <class From, class To>
struct VolumeResampleJob {
  VolumeGrid<From> from;
  VolumeGrid<To> to;

  ROTOR_HOST_DEVICE void operator()(int x, int row) const {
    const auto i = to.index(x, row);
    if (to.scar[i] == outside_code) return;
    const int y = row % to.height, z = row / to.height;
    const std::ptrdiff_t source = cell_near(from, {(x + 0.5) / to.n, (y + 0.5) / to.n, (z + 0.5) / to.n});
    if (source < 0) return;
    to.scar[i] = from.scar[source];
    to.e[i] = To(from.e[source]);
    to.r[i] = To(from.r[source]);
  }
};

// Called for the texels of a tall sheet whose layers are `height` high. They go to the surface if there is one.
template <class Real>
struct VolumeDrawJob {
  VolumeGrid<Real> grid;
  int stride;
  int width;
  int height;
  VolumeTexel* texels;
  Surface surface;
  Share<Real> e_share, r_share;

  ROTOR_HOST_DEVICE static std::uint8_t byte(Real share) {
    return std::uint8_t(share > 0 ? std::min(share, Real(1)) * 255 + Real(0.5) : 0);
  }

  ROTOR_HOST_DEVICE void operator()(int x, int row) const {
    const int y = row % height, z = row / height;
    const auto i = grid.voxel(x * stride, y * stride, z * stride);
    const VolumeTexel texel = !grid.is_scar(i) ? VolumeTexel{byte(e_share(grid.e[i])), byte(r_share(grid.r[i])), 255, 0}
                                               : VolumeTexel{0, 0, 0, byte(grid.scar[i] == outside_code ? 0 : 1)};
#ifdef __CUDA_ARCH__
    if (surface != 0)
      return surf3Dwrite(make_uchar4(texel.e, texel.r, texel.healthy, texel.scar), surface, x * int(sizeof texel), y,
                         z);
#endif
    texels[static_cast<std::ptrdiff_t>(row) * width + x] = texel;
  }
};

// E and R at so many points along a line. NaN where there is no healthy cell.
template <class Real>
struct VolumeLineJob {
  VolumeGrid<Real> grid;
  Line line;
  int points;
  Texel* values;

  ROTOR_HOST_DEVICE void operator()(int point, int /*y*/) const {
    const auto mix = [along = (point + 0.5) / points](double from, double to) { return from + along * (to - from); };
    const std::ptrdiff_t i =
        cell_near(grid, {mix(line.from.x, line.to.x), mix(line.from.y, line.to.y), mix(line.from.z, line.to.z)});
    values[point] = i < 0 || grid.is_scar(i) ? Texel{NAN, NAN} : Texel{float(grid.e[i]), float(grid.r[i])};
  }
};

// As EcgJob, and called as VolumeDrawJob is.
template <class Real>
struct VolumeEcgJob {
  VolumeGrid<Real> grid;
  int stride;
  int height;

  ROTOR_HOST_DEVICE Reduction operator()(int column, int row) const {
    const int x = column * stride, y = row % height * stride, z = row / height * stride;
    if (!grid.is_healthy(x, y, z)) return {};
    const auto rise = [&](int dx, int dy, int dz) {
      if (!grid.is_healthy(x + dx, y + dy, z + dz)) return 0.0F;
      return float(grid.e[grid.voxel(x + dx, y + dy, z + dz)] - grid.e[grid.voxel(x, y, z)]);
    };
    const float cell = 1.0F / float(grid.n), side = float(stride) * cell;
    const float away_x = float(x) * cell - volume_electrode_x, away_y = (float(y) - float(grid.height) / 2) * cell;
    const float away_z = float(z) * cell, distance = sqrtf(away_x * away_x + away_y * away_y + away_z * away_z);
    const float slope = rise(stride, 0, 0) * away_x + rise(0, stride, 0) * away_y + rise(0, 0, stride) * away_z;
    return {slope * side * side / (distance * distance * distance)};
  }
};

// A filament passes through a square of four cells.
struct Piercing {
  std::array<int, 3> corner;  // the lowest
  short axis;                 // that the square faces
  short direction;            // +1 or -1 along it
  float u, v;                 // from the corner, along the next axis and the one after
};
inline constexpr int max_piercings = 1 << 18;

// TipJob for squares of all three orientations.
template <class Real>
struct FilamentJob {
  VolumeGrid<Real> grid;
  Phase<Real> phase;
  TipCounts* counts;
  Piercing* piercings;

  ROTOR_HOST_DEVICE void operator()(int x, int row) const {
    const auto a = grid.index(x, row);
    if (grid.is_scar(a)) return;
    if (!phase.is_finite(a)) counts->non_finite = 1;
    const std::array<int, 3> corner{x, row % grid.height, row / grid.height};
    const std::ptrdiff_t step[]{1, grid.pitch, grid.voxel(0, 0, 1)};
    const bool has_next[]{x + 1 < grid.n, corner[1] + 1 < grid.height, corner[2] + 1 < grid.depth};
    for (int axis = 0; axis < 3; ++axis) {
      const int first = (axis + 1) % 3, second = (axis + 2) % 3;
      if (!has_next[first] || !has_next[second]) continue;
      const auto b = a + step[first], d = a + step[second], c = b + step[second];
      if (!phase.may_wind(a, b, c, d) || grid.is_scar(b) || grid.is_scar(c) || grid.is_scar(d)) continue;
      // Each edge is always taken the same way, so that rounding cannot make a filament end inside a cube.
      const int winding = phase.crossing(a, b) + phase.crossing(b, c) - phase.crossing(d, c) - phase.crossing(a, d);
      if (winding == 0) continue;
      if (const int slot = counts->add_tip(); slot < max_piercings)
        piercings[slot] = located({corner, short(axis), short(winding > 0 ? 1 : -1)}, a, b, c, d);
    }
  }

  // Where planes fitted to E and R both pass through the phase centre.
  ROTOR_HOST_DEVICE Piercing located(Piercing piercing, std::ptrdiff_t a, std::ptrdiff_t b, std::ptrdiff_t c,
                                     std::ptrdiff_t d) const {
    const auto plane = [](Real at_a, Real at_b, Real at_c, Real at_d) {
      return std::array{float(at_a + at_b + at_c + at_d) / 4, float(at_b + at_c - at_a - at_d) / 2,
                        float(at_c + at_d - at_a - at_b) / 2};
    };
    const auto e = plane(phase.e(a), phase.e(b), phase.e(c), phase.e(d));
    const auto r = plane(phase.r(a), phase.r(b), phase.r(c), phase.r(d));
    const float determinant = e[1] * r[2] - e[2] * r[1];
    const auto share = [&](float numerator) {
      return determinant == 0 ? 0.5F : fminf(fmaxf(0.5F + numerator / determinant, 0), 1);
    };
    piercing.u = share(e[2] * r[0] - e[0] * r[2]);
    piercing.v = share(e[0] * r[1] - e[1] * r[0]);
    return piercing;
  }
};

}  // namespace rotor::cardiac
