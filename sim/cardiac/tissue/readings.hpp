#pragma once

#include <array>
#include <vector>

#include "sim/cardiac/tissue/grid.hpp"

namespace rotor::cardiac {

// A beating cell's state circles this point of the (E, R) plane.
inline constexpr float phase_centre_e = 0.4F;
inline constexpr float phase_centre_r = 1.0F;

// The pseudo-ECG's electrode, beyond the right edge, in widths of the tissue.
inline constexpr float electrode_x = 1.25F;
inline constexpr float electrode_y = 0.5F;
inline constexpr float electrode_height = 0.5F;

inline constexpr int max_probes = 4;
inline constexpr int max_listed_tips = 2048;

struct Tip {
  float x;
  float y;
  bool clockwise;  // on the screen
};

struct TipScan {
  bool finite = true;
  int tip_count = 0;
  std::vector<Tip> tips;  // at most max_listed_tips, from top to bottom
};

struct Signals {
  float ecg = 0;
  std::array<Texel, max_probes> probes{};
};

struct Norms {
  double max;
  double l2;
};

}  // namespace rotor::cardiac
