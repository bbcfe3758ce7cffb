#pragma once

#include <cooperative_groups.h>

#include "sim/cardiac/kernels/v5_frame.cuh"
#include "sim/cardiac/kernels/v5_patch.cuh"

// v5 on a grid that the chip can just hold. Each block keeps a tile for the whole
// launch, and no cell is computed twice: tiles trade E at every step. Only a thin frame
// needs the other tiles' E, which travels while the patches inside are computed.
namespace rotor::cardiac {

template <class Real, PatchForm form>
struct FramedTile {
  struct Shared {
    union {
      Real links[2 * form.links()];
      int order[form.threads];  // of the patches, until each thread has taken one
    };
    SharedPatches<Real, form> patches;
    int plain_patches, patches_near_scar;
  };

  Shared& shared = *reinterpret_cast<Shared*>(tile_memory);
  FrameMap map;
  int warp = warp_index();

  ROTOR_CELL explicit FramedTile(int n)
      : map(form, n, {int(blockIdx.x), int(blockIdx.y)},
            {int(gridDim.x), int(gridDim.y)}) {}

  ROTOR_CELL int thread() const { return warp * lanes + int(threadIdx.x); }

  // Calls action(x, y, its place in shared memory) for all cells inside the frame,
  // adjacent lanes taking adjacent ones.
  template <class Action>
  ROTOR_CELL void for_inside(Action action) const {
    __syncthreads();
    for (int y = warp; y < map.inside.y; y += form.threads / lanes) {
#pragma unroll 8
      for (int x = threadIdx.x; x < map.inside.x; x += lanes) {
        const int patch = y / form.rows * map.across.patches + x / form.columns;
        action(map.across.first + 1 + x, map.down.first + 1 + y,
               shared.patches.at(patch, y % form.rows, x % form.columns));
      }
    }
    __syncthreads();
  }

  // Puts the patches on a scar's border last, so that few warps need the slower code.
  // One that is all scar holds zeros, which any code keeps.
  ROTOR_CELL void sort_by_scar(const Grid<Real>& grid) const {
    if (thread() == 0) shared.plain_patches = shared.patches_near_scar = 0;
    for_inside([&](int x, int y, Real& code) { code = grid.scar[grid.index(x, y)]; });
    if (const int patch = thread(); patch < map.patches()) {
      bool all_open = true, all_scar = true;
#pragma unroll 1
      for (int y = 0; y < form.rows; ++y) {
        unsigned codes = 0;
        for (int x = 0; x < form.columns; ++x) {
          const auto code = unsigned(shared.patches.at(patch, y, x));
          codes |= code << 4 * x;
          all_open &= code == all_sides_open;
          all_scar &= code == scar_flag;
        }
        shared.patches.codes[y][patch] = {codes};
      }
      const int turn =
          all_open || all_scar
              ? atomicAdd(&shared.plain_patches, 1)
              : map.patches() - 1 - atomicAdd(&shared.patches_near_scar, 1);
      shared.order[turn] = patch;
    }
    __syncthreads();
  }

  ROTOR_CELL void load(const Grid<Real>& grid, Patch<Real, form>& patch) const {
    for_inside([&](int x, int y, Real& e) { e = grid.e[grid.index(x, y)]; });
    patch.read(patch.e);
    for_inside([&](int x, int y, Real& r) { r = grid.r[grid.index(x, y)]; });
    if (form.holds_r) patch.read(patch.r);
    if (has_patches()) patch.post_sides();
  }

  ROTOR_CELL void store(const Grid<Real>& grid, const Patch<Real, form>& patch,
                        Surface surface) const {
    if (has_patches() && form.holds_r) patch.write(patch.r);
    for_inside([&](int x, int y, Real r) { grid.r[grid.index(x, y)] = r; });
    if (has_patches()) patch.write(patch.e);
    for_inside([&](int x, int y, Real e) { grid.e[grid.index(x, y)] = e; });
    if (surface == 0) return;
    for_inside([&](int x, int y, Real e) {
      const std::ptrdiff_t i = grid.index(x, y);
      write_texel(surface, x, y, e, grid.r[i], grid.scar_code(i));
    });
  }

  ROTOR_CELL bool has_patches() const { return warp * lanes < map.patches(); }
};

// Leaves the result in f.e and f.r, and keeps the links between tiles in f.e_next.
template <class Real, int Columns, int Rows, int Threads, int FrameCells, bool HoldsR,
          bool Scars>
__global__ void __launch_bounds__(Threads, 1)
    advance_framed_tiles(Fields<Real> f, Coefficients<Real> c, int steps,
                         Surface surface) {
  constexpr PatchForm form{Columns, Rows, Threads, FrameCells, HoldsR, sizeof(Real)};
  const FramedTile<Real, form> tile(f.n);
  if (Scars) tile.sort_by_scar(f);
  // Lanes that are left over repeat the last patch.
  const int turn = min(tile.thread(), tile.map.patches() - 1);
  const bool near_scar =
      Scars && __any_sync(whole_warp, turn >= tile.shared.plain_patches);
  Patch<Real, form> patch(tile.shared.patches, tile.map,
                          Scars ? tile.shared.order[turn] : turn);
  tile.load(f, patch);
  Frame<Real, form, Scars> frame(f, tile.map, reinterpret_cast<char*>(f.e_next));
  // After this, no slot holds a message of an earlier launch.
  cooperative_groups::this_grid().sync();

#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    frame.prefetch();
    if (tile.has_patches())
      near_scar ? patch.template advance<true>(c) : patch.template advance<false>(c);
    frame.advance(c, step);
    __syncthreads();
  }

  // The map is worked out again, since the steps need the registers.
  int n = f.n;
  pin(n);
  const FramedTile<Real, form> finished(n);
  frame.store(f, finished.map, surface);
  finished.store(f, patch, surface);
}

}  // namespace rotor::cardiac
