#pragma once

#include <optional>
#include <span>

#include "sim/cardiac/kernels/v5_frame_map.hpp"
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
  double cycles_a_step = 0;
};

struct FramedForm {
  PatchForm patch;
  int shared_bytes;
};

struct FramedPlan {
  int form;
  Coordinates tiles;  // across and down
  double cycles_a_step;
};

// A compiled form of the strip kernel.
struct StripForm {
  int depth;
  int halo_x;
  int width;
  int max_blocks;  // on one multiprocessor
  int shared_bytes;
  int least_height = 0;  // under which a narrower form is faster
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
// The same with framed tiles.
std::optional<FramedPlan> plan_framed_tiles(const gpu::Device& card,
                                            std::span<const FramedForm> forms, int n);
// The faster of the two, if either fits.
struct ResidentPlan {
  std::optional<TilePlan> tiles;
  std::optional<FramedPlan> framed;
};
ResidentPlan plan_resident(const gpu::Device& card,
                           std::span<const TileForm> tile_forms,
                           std::span<const FramedForm> framed_forms, int n,
                           int real_bytes);
// Tiles for one round of a few steps on a grid of any size.
TilePlan plan_one_round(std::span<const TileForm> forms, int form, int steps);
// Takes forms from the widest to the narrowest, which suits any card. The strips cover
// so many rows of n cells.
StripPlan plan_strips(const gpu::Device& card, std::span<const StripForm> forms, int n,
                      int rows, int real_bytes);
inline StripPlan plan_strips(const gpu::Device& card, std::span<const StripForm> forms,
                             int n, int real_bytes) {
  return plan_strips(card, forms, n, n, real_bytes);
}

}  // namespace rotor::cardiac
