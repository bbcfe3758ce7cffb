#pragma once

#include <optional>

#include "sim/cardiac/model/anatomy.hpp"
#include "sim/cardiac/tissue/grid.hpp"

namespace rotor::cardiac {

// Somewhere to draw a tissue n cells wide, one texel for `stride` cells each way.
struct Canvas {
  int n = 0;
  int stride = 1;
  Surface surface = 0;      // the window's texture, for a tissue on the GPU
  Texel* texels = nullptr;  // otherwise side() x side() of these on the host

  // For a volume, its cells. The texture is then one of three dimensions, or else its texels go here.
  std::optional<Extent> volume;
  VolumeTexel* volume_texels = nullptr;

  int side() const { return divide_up(n, stride); }
  Extent volume_sides() const { return {side(), divide_up(volume->y, stride), divide_up(volume->z, stride)}; }
};

}  // namespace rotor::cardiac
