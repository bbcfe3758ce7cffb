#pragma once

#include <array>

#include "sim/cardiac/tissue/cell_jobs.hpp"

namespace rotor::flow {

using cardiac::Area;

inline bool is_empty(Area area) { return area.left >= area.right || area.top >= area.bottom; }

inline Area overlap(Area a, Area b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right), std::min(a.bottom, b.bottom)};
}

// An n x n grid cut into px blocks across and py down. Ranks count along the rows of blocks.
struct Geometry {
  int n;
  int px;
  int py;

  int ranks() const { return px * py; }

  // The first blocks take the cells that are left over.
  Area block_of(int rank) const {
    const auto edge = [this](int part, int parts) { return part * (n / parts) + std::min(part, n % parts); };
    const int x = rank % px, y = rank / px;
    return {edge(x, px), edge(y, py), edge(x + 1, px), edge(y + 1, py)};
  }

  Area with_halo(Area area, int depth) const {
    return overlap({area.left - depth, area.top - depth, area.right + depth, area.bottom + depth}, {0, 0, n, n});
  }

  // What of a block needs no other block for so many steps. It may be empty.
  Area inside_of(Area block, int depth) const {
    const int left = std::min(block.left + (block.left > 0 ? depth : 0), block.right);
    const int top = std::min(block.top + (block.top > 0 ? depth : 0), block.bottom);
    return {left, top, std::max(block.right - (block.right < n ? depth : 0), left),
            std::max(block.bottom - (block.bottom < n ? depth : 0), top)};
  }

  // The rest of it, in pieces that may be empty.
  std::array<Area, 4> rim_of(Area block, int depth) const {
    const Area inside = inside_of(block, depth);
    return {{{block.left, block.top, block.right, inside.top},
             {block.left, inside.bottom, block.right, block.bottom},
             {block.left, inside.top, inside.left, inside.bottom},
             {inside.right, inside.top, block.right, inside.bottom}}};
  }

  // What one rank holds of another's halo. Small blocks have halos that reach beyond their nearest neighbours.
  Area halo_between(int from, int to, int depth) const {
    return overlap(block_of(from), with_halo(block_of(to), depth));
  }
};

}  // namespace rotor::flow
