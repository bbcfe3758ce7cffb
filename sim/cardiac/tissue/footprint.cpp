#include "sim/cardiac/tissue/footprint.hpp"

namespace rotor::cardiac {
namespace {

// A brush of this radius always covers the cell under it.
constexpr double min_radius_in_cells = 0.71;

// A side of a box that would hold no cell's centre takes the cell at its middle.
void cover_a_cell(double& from, double& to, int n) {
  if (std::ceil(from - 0.5) + 0.5 < to) return;
  from = std::clamp(std::floor((from + to) / 2), 0.0, n - 1.0);
  to = from + 1;
}

}  // namespace

Footprint::Footprint(const Shape& shape, int n)
    : cells{{shape.from.x * n, shape.from.y * n}, {shape.to.x * n, shape.to.y * n}} {
  auto& [from, to, radius] = cells;
  if (shape.radius > 0) {
    radius = std::max(shape.radius * n, min_radius_in_cells);
  } else {
    cover_a_cell(from.x, to.x, n);
    cover_a_cell(from.y, to.y, n);
  }
  const auto cell = [&](double at) { return static_cast<int>(std::clamp(at, 0.0, static_cast<double>(n))); };
  const double reach = radius + 2;
  area = {cell(std::min(from.x, to.x) - reach), cell(std::min(from.y, to.y) - reach),
          cell(std::max(from.x, to.x) + reach), cell(std::max(from.y, to.y) + reach)};
  if (radius == 0 || from.y == to.y) return;

  const double slope = (to.x - from.x) / (to.y - from.y), half_width = reach * std::hypot(1, slope) + 1;
  if (2 * half_width >= area.right - area.left) return;
  shear = {from.x + slope * (0.5 - from.y) - half_width, slope};
  area.left = 0;
  area.right = static_cast<int>(2 * half_width) + 1;
}

Footprint::Footprint(const Shape& shape, Extent volume) {
  constexpr double min_radius = 0.87;  // half a cell's diagonal
  // A side that passes through cells' centres must not be moved across them by rounding.
  const auto in_cells = [&](double at) { return std::round(at * volume.x * 1e6) / 1e6; };
  auto& [from, to, radius] = cells;
  from = {in_cells(shape.from.x), in_cells(shape.from.y), in_cells(shape.from.z)};
  to = {in_cells(shape.to.x), in_cells(shape.to.y), in_cells(shape.to.z)};
  if (shape.radius > 0) {
    radius = std::max(shape.radius * volume.x, min_radius);
  } else {
    cover_a_cell(from.x, to.x, volume.x);
    cover_a_cell(from.y, to.y, volume.y);
    cover_a_cell(from.z, to.z, volume.z);
  }
  const auto cell = [](double at, int count) { return static_cast<int>(std::clamp(at, 0.0, count - 1.0)); };
  area = {cell(std::min(from.x, to.x) - radius, volume.x), cell(std::min(from.z, to.z) - radius, volume.z) * volume.y,
          cell(std::max(from.x, to.x) + radius, volume.x) + 1,
          (cell(std::max(from.z, to.z) + radius, volume.z) + 1) * volume.y};
}

}  // namespace rotor::cardiac
