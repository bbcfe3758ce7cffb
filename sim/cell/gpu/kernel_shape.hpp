#pragma once

#include <array>

#include "sim/cell/lowering/computation.hpp"

namespace rotor::cell {

// How a generated kernel spreads a sheet over threads.
struct KernelShape {
  int rows = 0;  // of the cells that a thread holds over several steps; 0 for one cell and one step
  int threads = 128;
  int blocks = 1;  // that must fit a multiprocessor together
  int steps = 1;   // a launch

  bool is_tiled() const { return rows != 0; }
  // Blocks across and down, for a launch of so many steps.
  std::array<unsigned, 2> grid(int n, int launch_steps, int bytes_per_value) const;
};

// The same for a volume.
struct VolumeShape {
  int cells = 1;  // of a row, that a thread has: 1, 2 or 4
  int threads = 128;
  int blocks = 1;

  unsigned grid(int segments) const;
};

VolumeShape choose_volume_shape(const Computation& update, int bytes_per_value);
KernelShape choose_shape(const Computation& update, int bytes_per_value);
// Throws InputError if the kernel could not be built or launched so.
void check_shape(const KernelShape& shape, int bytes_per_value);

}  // namespace rotor::cell
