#pragma once

#include "sim/cardiac/tissue/grid.hpp"

namespace rotor::cardiac {

// Somewhere to draw an n x n tissue, one texel for stride x stride cells.
struct Canvas {
  int n = 0;
  int stride = 1;
  Surface surface = 0;      // the window's texture, for a tissue on the GPU
  Texel* texels = nullptr;  // otherwise side() x side() of these on the host

  int side() const { return divide_up(n, stride); }
};

}  // namespace rotor::cardiac
