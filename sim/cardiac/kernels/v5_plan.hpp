#pragma once

#include <optional>
#include <span>

#include "sim/gpu/device.hpp"

// Chooses v5's strategy and its sizes from the card's properties. Costs are in cycles,
// fitted on an H100.
namespace rotor::cardiac {

// A compiled form of the tile kernel: each thread holds columns x rows cells.
struct TileForm {
  int columns;
  int rows;
  int max_warps;
  int shared_bytes_a_warp;
};

struct TilePlan {
  int form;
  int depth;
  int warps;
  int halo_x;
  int width;
  int height;
};

// A compiled form of the strip kernel.
struct StripForm {
  int depth;
  int halo_x;
  int width;
  int max_blocks;  // on one multiprocessor
  int shared_bytes;
};

struct StripPlan {
  int form;
  int height;
};

// The fastest way to hold the whole grid on the chip, a tile to a multiprocessor, if
// there is one.
std::optional<TilePlan> plan_resident_tiles(const gpu::Device& card,
                                            std::span<const TileForm> forms, int n,
                                            int real_bytes);
// Tiles for one round of a few steps on a grid of any size.
TilePlan plan_one_round(std::span<const TileForm> forms, int form, int steps);
// Takes two forms: a large one, and a small one for short strips and lesser cards.
// The strips cover so many rows of n cells.
StripPlan plan_strips(const gpu::Device& card, std::span<const StripForm> forms, int n,
                      int rows, int real_bytes);
inline StripPlan plan_strips(const gpu::Device& card, std::span<const StripForm> forms,
                             int n, int real_bytes) {
  return plan_strips(card, forms, n, n, real_bytes);
}

}  // namespace rotor::cardiac
