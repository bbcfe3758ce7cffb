#pragma once

#include <cooperative_groups.h>

#include "sim/cardiac/kernels/v5_lane.cuh"

namespace rotor::cardiac {

// A warp's first and last row, for the warps above and below. Two sets in turn need
// only one barrier a step.
template <class Real, int Columns>
using Rims = SharedValues<Real, Columns>[2][2];

// v5 on a small grid, where launches cost more than arithmetic. Each block keeps a tile
// in registers for the whole launch. A halo of `depth` cells lets it take that many
// steps alone; then the blocks meet and trade fresh halos.
template <class Real, int Columns, int Rows, bool Scars, int MaxWarps>
__global__ void __launch_bounds__(MaxWarps* lanes, 1)
    advance_tiles(Fields<Real> f, Coefficients<Real> c, Band band, int depth, int steps,
                  Surface surface) {
  using Values = Pack<Real, Columns>;
  extern __shared__ __align__(16) char shared[];
  auto* rims = reinterpret_cast<Rims<Real, Columns>*>(shared);

  const int warp = warp_index(), warps = blockDim.y;
  const int halo = round_up(depth, Columns);
  const int width = lanes * Columns - 2 * halo, height = warps * Rows - 2 * depth;
  const int left = int(blockIdx.x) * width, right = min(left + width, f.n);
  const int top = band.top + int(blockIdx.y) * height,
            bottom = min(top + height, band.bottom);
  Lane<Real, Columns, Scars> lane(f, left - halo, top);
  const int x = lane.x, y = top - depth + warp * Rows;

  // A bit for each of this thread's rows: the tile owns it; it lies in some halo; it
  // needs fresh values after a round.
  unsigned owned = 0, traded = 0, stale = 0;
  int offsets[Rows];
  Row<Real, Columns> rows[Rows];
  ScarCodes<Columns> codes[Rows];
#pragma unroll
  for (int i = 0; i < Rows; ++i) {
    offsets[i] = lane.row_offset(y + i);
    lane.load(offsets[i], rows[i], codes[i]);
    const bool own = x >= left && x < right && y + i >= top && y + i < bottom;
    const int from_rim =
        min(min(x - left, right - x - Columns), min(y + i - top, bottom - 1 - y - i));
    owned |= unsigned(own) << i;
    traded |= unsigned(own && from_rim <= depth) << i;
    stale |= unsigned(!own || x + Columns > f.n) << i;
  }

  // From this warp's nearest row to the tile.
  const int distance = max(max(top - (y + Rows - 1), y - (bottom - 1)), 0);

  const auto post_rims = [&](int set) {
    rims[warp][set][0].write(rows[0].e);
    rims[warp][set][1].write(rows[Rows - 1].e);
  };
  const auto step = [&](int set) {
    block_barrier();
    Values north = rims[max(warp - 1, 0)][set][1].read();
    const Values below = rims[min(warp + 1, warps - 1)][set][0].read();
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
      // Decoded once and for all, the codes would not fit in the registers.
      if (Scars && sizeof(Values) > 16) pin(codes[i].words[0]);
      const Values centre = rows[i].e;
      rows[i] =
          rows[i].stepped(c, codes[i], north, i + 1 < Rows ? rows[i + 1].e : below);
      north = centre;
    }
    post_rims(set ^ 1);
  };

  while (true) {
    const int round = min(depth, steps);
    // A halo warp rests once its rows are too far away to reach the tile in the steps
    // that are left.
    const int useful = max(round - distance, 0);
    post_rims(0);
#pragma unroll 1
    for (int pairs = useful / 2; pairs > 0; --pairs) {
      step(0);
      step(1);
    }
    if (useful % 2 != 0) step(0);
    for (int rest = round - useful; rest > 0; --rest) block_barrier();
    steps -= round;

    // Post the rim for the neighbours, or at the end the whole tile.
    if (steps == 0) traded = owned;
    pin(traded);
    pin(stale);
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
      pin(offsets[i]);
      if (traded >> i & 1) lane.store(offsets[i], rows[i]);
    }
    if (steps == 0) break;
    cooperative_groups::this_grid().sync();
    lane.f.swap();
    if (lane.inside) {
#pragma unroll
      for (int i = 0; i < Rows; ++i) {
        if (stale >> i & 1) lane.template load_values<true>(offsets[i], rows[i]);
      }
    } else {
#pragma unroll
      for (int i = 0; i < Rows; ++i) {
        if (stale >> i & 1) lane.template load_values<false>(offsets[i], rows[i]);
      }
    }
  }

  if (surface == 0) return;
#pragma unroll
  for (int i = 0; i < Rows; ++i) {
    if (owned >> i & 1) lane.draw(surface, y + i, rows[i], codes[i]);
  }
}

}  // namespace rotor::cardiac
