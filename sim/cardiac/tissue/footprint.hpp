#pragma once

#include "sim/cardiac/model/anatomy.hpp"
#include "sim/cardiac/tissue/cell_jobs.hpp"

namespace rotor::cardiac {

// Where a shape falls on an n x n sheet, or in a volume.
struct Footprint {
  // However thin the shape, it covers a cell's width, with no gap that a wave could pass.
  Footprint(const Shape& shape, int n);
  Footprint(const Shape& shape, Extent volume);

  Shape cells;  // in cells, with centres at halves
  // Together these hold its cells and their neighbours, and follow a slanting line closely.
  Area area{};
  Shear shear;
};

}  // namespace rotor::cardiac
