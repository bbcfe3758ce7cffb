#pragma once

namespace rotor::improve {

// What a launch looks like.
struct Geometry {
  int threads() const { return block_width * block_height; }
  int kept_width() const { return width - 2 * halo_x; }
  int kept_height() const { return height - 2 * halo_y; }

  int block_width = 0, block_height = 0;
  int width = 0, height = 0;  // in cells, with the halo
  int halo_x = 0, halo_y = 0;
  int vector = 1;  // cells in a load
  int steps = 1;
  int shared_bytes = 0;
};

}  // namespace rotor::improve
