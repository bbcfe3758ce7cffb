#pragma once

#include "sim/check/run/emulation.hpp"

namespace rotor::check {

// What one launch does to one array.
struct ArrayUse {
  bool read = false;
  bool loaded = false;    // a cell that the launch had not written itself
  int cells_written = 0;  // of the tissue
  int most_by_a_block = 0;
  bool written_twice = false;  // a cell, by two threads
  int ghosts_written = 0;
  Sides ghost_sides;  // on which it writes any
};

// What one launch reads and writes, on random fields.
struct Footprint {
  int n = 0;
  std::array<ArrayUse, 3> arrays;
  bool leaves_arrays = false;
  bool leaves_shared = false;
  int shared_bytes_needed = 0;  // up to the last value that it writes and reads back
  bool fails = false;           // at an assertion, or with a shape that it does not take
  bool hangs = false;
  bool only_copies = false;  // E_prev to E
  bool mirrors_e = false;    // on some side, for the next step

  const ArrayUse& operator[](Quantity array) const { return arrays.at(static_cast<int>(array)); }
  // The array of which it writes the most.
  const ArrayUse& output() const;
};

// On a grid that is a whole number of blocks, which even a careless kernel gets right.
Footprint footprint_of(const std::shared_ptr<const Program>& program, const Launch& launch, BlockShape block,
                       const std::stop_token& stop);
int probing_size(BlockShape block);

}  // namespace rotor::check
