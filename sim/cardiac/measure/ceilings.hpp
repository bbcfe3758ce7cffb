#pragma once

#include <cstddef>

#include "sim/cardiac/tissue/backend.hpp"

namespace rotor::cardiac {

// The roofs of a roofline, as measured on a whole device. Bandwidths count bytes read and written.
struct Ceilings {
  double flops;
  double memory_bandwidth;
  double bandwidth_at_grid_size;  // higher where the grid fits in a cache
};

Ceilings measure_ceilings(const Backend& backend, Precision precision, int n);

}  // namespace rotor::cardiac
