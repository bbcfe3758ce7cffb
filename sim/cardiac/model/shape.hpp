#pragma once

namespace rotor::cardiac {

// On the tissue, from (0, 0) at the top left to (1, 1), whatever the grid.
struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

// A box between two corners, or everything within a radius of the line between two points.
struct Shape {
  Point from;
  Point to;
  double radius = 0;  // 0 for a box

  static Shape box(Point from, Point to) { return {from, to, 0}; }
  static Shape disc(Point centre, double radius) { return {centre, centre, radius}; }
  static Shape everything() { return box({0, 0}, {1, 1}); }
  bool operator==(const Shape&) const = default;
};

}  // namespace rotor::cardiac
