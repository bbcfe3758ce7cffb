#pragma once

#include <array>
#include <vector>

#include "sim/cardiac/model/shape.hpp"
#include "sim/cardiac/tissue/grid.hpp"

namespace rotor::cardiac {

// The pseudo-ECG's electrode, beyond the right edge, in widths of the tissue.
inline constexpr float electrode_x = 1.25F;
inline constexpr float electrode_y = 0.5F;
inline constexpr float electrode_height = 0.5F;
// For a volume it lies beyond the same side, level with the lowest layer, where a ventricle has its apex.
inline constexpr float volume_electrode_x = 1.5F;

inline constexpr int max_probes = 4;
// A wave's speed is timed between points this far to either side of a probe, as a share of the tissue's width.
inline constexpr double probe_reach = 0.03;
inline constexpr int line_points = 256;
inline constexpr int max_listed_tips = 2048;

struct Tip {
  float x;
  float y;
  bool clockwise;  // on the screen
};

// The line that a scroll wave turns about. It ends on surfaces, or its last point repeats its first.
struct Filament {
  std::vector<Point> points;

  bool is_closed() const { return points.size() > 1 && points.front() == points.back(); }
};

struct TipScan {
  bool finite = true;
  int tip_count = 0;      // in a volume, of filaments
  std::vector<Tip> tips;  // at most max_listed_tips, from top to bottom
  std::vector<Filament> filaments;
  double filament_length = 0;  // of all, in widths of the tissue
};

// The potential to the west, east, north and south of a probe. NaN on scar.
using Surroundings = std::array<float, 4>;
// The potential along a line, as shares of its span. NaN on scar.
using LineProfile = std::array<float, line_points>;

struct Signals {
  float ecg = 0;
  std::array<Texel, max_probes> probes{};
  std::array<Surroundings, max_probes> around{};
};

struct Norms {
  double max;
  double l2;
};

}  // namespace rotor::cardiac
