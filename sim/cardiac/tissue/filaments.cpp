#include "sim/cardiac/tissue/filaments.hpp"

#include <algorithm>
#include <tuple>

namespace rotor::cardiac {
namespace {

constexpr int none = -1;

// A cube of eight cells: the x, y and z of its lowest corner, from -1 on, as one number that sorts quickly.
using Cube = std::int64_t;

Cube cube_beside(const Piercing& piercing, int side) {
  constexpr int bits = 21;
  const auto [x, y, z] = piercing.corner;
  const Cube cube = (Cube{x + 1} << 2 * bits) + (Cube{y + 1} << bits) + z + 1;
  return side < 0 ? cube - (Cube{1} << (2 - piercing.axis) * bits) : cube;
}
Cube cube_left(const Piercing& piercing) { return cube_beside(piercing, -piercing.direction); }
Cube cube_entered(const Piercing& piercing) { return cube_beside(piercing, piercing.direction); }

Point point_of(const Piercing& piercing, int n) {
  std::array<double, 3> at{piercing.corner[0] + 0.5, piercing.corner[1] + 0.5, piercing.corner[2] + 0.5};
  at[(piercing.axis + 1) % 3] += piercing.u;
  at[(piercing.axis + 2) % 3] += piercing.v;
  return {at[0] / n, at[1] / n, at[2] / n};
}

// Steps from square to square overstate the length.
void smooth(Filament& filament) {
  constexpr int passes = 6;
  std::vector<Point>& points = filament.points;
  const bool closed = filament.is_closed();
  const auto blend = [](Point before, Point at, Point after) {
    return Point{(before.x + 2 * at.x + after.x) / 4, (before.y + 2 * at.y + after.y) / 4,
                 (before.z + 2 * at.z + after.z) / 4};
  };
  for (int pass = 0; pass < passes; ++pass) {
    const std::vector<Point> old = points;
    for (std::size_t i = 1; i + 1 < old.size(); ++i) points[i] = blend(old[i - 1], old[i], old[i + 1]);
    if (closed) points.front() = points.back() = blend(old[old.size() - 2], old[0], old[1]);
  }
}

}  // namespace

std::vector<Filament> join_into_filaments(std::vector<Piercing> piercings, Extent extent) {
  std::ranges::sort(piercings, {}, [](const Piercing& at) { return std::tuple(cube_left(at), at.axis, at.direction); });
  const int count = static_cast<int>(piercings.size());
  std::vector<int> next(count, none);
  std::vector<bool> follows(count), joined(count);
  for (int i = 0; i < count; ++i) {
    const auto exits = std::ranges::equal_range(piercings, cube_entered(piercings[i]), {}, cube_left);
    for (auto exit = exits.begin(); exit != exits.end() && next[i] == none; ++exit) {
      const int index = static_cast<int>(exit - piercings.begin());
      if (follows[index]) continue;
      follows[index] = true;
      next[i] = index;
    }
  }

  const int fewest_points = std::min({4, extent.x, extent.y, extent.z});
  std::vector<Filament> filaments;
  // Those that begin on a surface first. What is then left are rings.
  for (const bool rings : {false, true}) {
    for (int first = 0; first < count; ++first) {
      if (joined[first] || follows[first] != rings) continue;
      Filament filament;
      for (int i = first; i != none && !joined[i]; i = next[i]) {
        joined[i] = true;
        filament.points.push_back(point_of(piercings[i], extent.x));
      }
      if (std::ssize(filament.points) < (rings ? 2L : 1L) * fewest_points) continue;
      if (rings) filament.points.push_back(filament.points.front());
      smooth(filaments.emplace_back(std::move(filament)));
    }
  }
  return filaments;
}

double length_of(const Filament& filament) {
  double length = 0;
  for (std::size_t i = 1; i < filament.points.size(); ++i) {
    const Point &from = filament.points[i - 1], &to = filament.points[i];
    length += std::hypot(to.x - from.x, to.y - from.y, to.z - from.z);
  }
  return length;
}

}  // namespace rotor::cardiac
