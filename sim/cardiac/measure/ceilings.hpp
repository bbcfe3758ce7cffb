#pragma once

#include <cstddef>

#include "sim/cardiac/kernels/setup.hpp"

namespace rotor::cardiac {

// The roofs of a roofline, as measured on a whole device. Bandwidths count bytes read and written.
struct Ceilings {
  double flops;
  double memory_bandwidth;
  double bandwidth_at_grid_size;  // higher where the grid fits in a cache
};

Ceilings measure_ceilings(Place place, Precision precision, int n);

// The loops behind them. Each returns how many flops or bytes it did, or queued.
double multiply_add_on_host(Precision precision, int rounds);  // on the calling thread
double multiply_add_on_gpu(Precision precision, void* sink);
double copy_on_gpu(void* to, const void* from, std::size_t bytes, int repeats);

}  // namespace rotor::cardiac
