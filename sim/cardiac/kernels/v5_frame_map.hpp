#pragma once

#include "sim/cardiac/tissue/grid.hpp"

// How v5 cuts a grid into framed tiles. A tile's inside is whole patches, one for each
// thread, and its frame is the single cells around them. Two neighbouring cells with
// different owners share a link: a pair of slots through which they trade E.
namespace rotor::cardiac {

// A tile along one axis. The frame is one cell thick before the patches, and thicker
// behind them where it takes up cells that fill no patch.
struct TileSpan {
  int first;
  int size;
  int patches;

  ROTOR_HOST_DEVICE int end() const { return first + size; }

  ROTOR_HOST_DEVICE static TileSpan of(int tile, int tiles, int n, int patch_size) {
    const int all_patches = (n - 2 * tiles) / patch_size;
    const int left_over = (n - 2 * tiles) % patch_size;
    const auto patches_before = [&](int t) { return t * all_patches / tiles; };
    const auto start = [&](int t) {
      return 2 * t + patch_size * patches_before(t) + t * left_over / tiles;
    };
    return {start(tile), start(tile + 1) - start(tile),
            patches_before(tile + 1) - patches_before(tile)};
  }
  // The last tile gets what both divisions leave.
  ROTOR_HOST_DEVICE static TileSpan largest(int tiles, int n, int patch_size) {
    return of(tiles - 1, tiles, n, patch_size);
  }
};

struct Coordinates {
  int x;
  int y;
};

// A compiled form of the kernel.
struct PatchForm {
  int columns;
  int rows;
  int threads;
  int frame_capacity;  // in cells
  bool holds_r;        // in registers, and not in shared memory
  int real_bytes;

  static constexpr int most_patches_a_side = 32;

  ROTOR_HOST_DEVICE constexpr int frame_cells_a_thread() const {
    return divide_up(frame_capacity, threads);
  }
  // A patch's side moves in pieces of 16 bytes, and like pieces lie side by side.
  ROTOR_HOST_DEVICE constexpr int piece() const { return 16 / real_bytes; }
  ROTOR_HOST_DEVICE constexpr int sides() const {
    return threads + most_patches_a_side;
  }
  ROTOR_HOST_DEVICE constexpr int link_on(int side, int cell) const {
    return (cell / piece() * sides() + side) * piece() + cell % piece();
  }
  // The links on the patches' sides come first, then two for each cell of the frame.
  ROTOR_HOST_DEVICE constexpr int patch_links() const {
    return (rows + columns) * sides();
  }
  ROTOR_HOST_DEVICE constexpr int spare_link() const {
    return patch_links() + 2 * frame_capacity;
  }
  // Whole runs of slots.
  ROTOR_HOST_DEVICE constexpr int links() const { return spare_link() + 32; }
};

struct Link {
  int number;
  bool leaves_tile;  // and so lies in global memory
};

// The links between tiles: two slots each, of twice a value's size.
inline long long mail_bytes(int n, Coordinates tiles, int real_bytes) {
  return 4LL * real_bytes * round_up((tiles.x + tiles.y) * n, 16);
}

// One tile's cells and links. Cells count from its corner.
class FrameMap {
 public:
  ROTOR_HOST_DEVICE FrameMap(PatchForm form, int n, Coordinates tile, Coordinates tiles)
      : across(TileSpan::of(tile.x, tiles.x, n, form.columns)),
        down(TileSpan::of(tile.y, tiles.y, n, form.rows)),
        inside{across.patches * form.columns, down.patches * form.rows},
        form_(form),
        n_(n),
        tile_(tile),
        tiles_across_(tiles.x) {}

  TileSpan across, down;
  Coordinates inside;  // its width and height

  ROTOR_HOST_DEVICE int patches() const { return across.patches * down.patches; }
  ROTOR_HOST_DEVICE int frame_cells() const {
    return across.size * down.size - inside.x * inside.y;
  }

  // The frame is numbered along its rows, and then down what is left of its columns.
  ROTOR_HOST_DEVICE Coordinates frame_cell(int number) const {
    const auto skipping = [](int i, int inside) { return i == 0 ? 0 : i + inside; };
    if (number < in_frame_rows())
      return {number % across.size, skipping(number / across.size, inside.y)};
    number -= in_frame_rows();
    return {skipping(number / inside.y, inside.x), 1 + number % inside.y};
  }

  // The links on a patch's west and north side.
  ROTOR_HOST_DEVICE int west_of(Coordinates patch, int row = 0) const {
    return form_.link_on(patch.y * (across.patches + 1) + patch.x, row);
  }
  ROTOR_HOST_DEVICE int north_of(Coordinates patch, int column = 0) const {
    return form_.link_on(patch.y * across.patches + patch.x, form_.rows + column);
  }

  // Between a cell and the next one, of which one must be in the frame.
  ROTOR_HOST_DEVICE Link east_of(Coordinates cell) const {
    if (cell.x < 0 || cell.x == across.size - 1)
      return {(tile_.x + (cell.x >= 0)) * n_ + down.first + cell.y, true};
    if (cell.x > inside.x || !is_within(cell.y, inside.y))
      return {form_.patch_links() + frame_number(cell), false};
    const int y = cell.y - 1;
    return {west_of({cell.x / form_.columns, y / form_.rows}, y % form_.rows), false};
  }
  ROTOR_HOST_DEVICE Link south_of(Coordinates cell) const {
    if (cell.y < 0 || cell.y == down.size - 1) {
      const int border = tiles_across_ + tile_.y + (cell.y >= 0);
      return {border * n_ + across.first + cell.x, true};
    }
    if (cell.y > inside.y || !is_within(cell.x, inside.x))
      return {form_.patch_links() + form_.frame_capacity + frame_number(cell), false};
    const int x = cell.x - 1;
    return {north_of({x / form_.columns, cell.y / form_.rows}, x % form_.columns),
            false};
  }

 private:
  ROTOR_HOST_DEVICE static bool is_within(int i, int inside) {
    return i >= 1 && i <= inside;
  }
  ROTOR_HOST_DEVICE int in_frame_rows() const {
    return across.size * (down.size - inside.y);
  }
  ROTOR_HOST_DEVICE int frame_number(Coordinates cell) const {
    if (!is_within(cell.y, inside.y))
      return std::max(cell.y - inside.y, 0) * across.size + cell.x;
    return in_frame_rows() + std::max(cell.x - inside.x, 0) * inside.y + cell.y - 1;
  }

  PatchForm form_;
  int n_;
  Coordinates tile_;
  int tiles_across_;
};

}  // namespace rotor::cardiac
