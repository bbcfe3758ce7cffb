#pragma once

namespace rotor::cardiac {

// From the tissue's corner, in widths of the tissue, whatever the grid. A sheet goes from (0, 0) at the top left to
// (1, 1).
struct Point {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Point&) const = default;
};

struct Line {
  Point from;
  Point to;

  bool operator==(const Line&) const = default;
};

// A box between two corners, or everything within a radius of the line between two points.
struct Shape {
  Point from;
  Point to;
  double radius = 0;  // 0 for a box

  static Shape box(Point from, Point to) { return {from, to, 0}; }
  static Shape disc(Point centre, double radius) { return {centre, centre, radius}; }
  static Shape everything() { return box({}, {1e6, 1e6, 1e6}); }
  bool operator==(const Shape&) const = default;
};

}  // namespace rotor::cardiac
