#pragma once

#include "sim/cardiac/kernels/v5_memory_warp.cuh"

namespace rotor::cardiac {

// One for each of a multiprocessor's schedulers.
inline constexpr int strip_workers = 4;
// After three rows, a level's values are back in the registers they began in.
inline constexpr int batch_rows = 3;

// v5 on a grid too large for the chip. A block streams down a strip of the tissue as a
// pipeline: each worker warp takes a row Levels steps further in registers and passes
// it on, and one more warp does all loading and storing. One trip to memory pays for
// 4 x Levels steps.
template <class Real, int Columns, int Levels, bool Scars, class Buffer>
struct Strip {
  static constexpr int depth = strip_workers * Levels;
  static constexpr int halo = round_up(depth, Pack<Real, Columns>::piece);
  static constexpr int width = lanes * Columns - 2 * halo;

  using Cells = typename Buffer::Cells;
  struct Shared {
    // Worker w empties buffer w and fills buffer w + 1. Two sets in turn need only one
    // barrier a batch.
    Buffer buffers[2][strip_workers + 1][batch_rows];
    ScarRing<Columns, Scars ? 32 : 1> scars;
  };
  static_assert(depth + (strip_workers + 2) * batch_rows <= 32, "rows on their way");

  Shared& shared;
  int top;
  int rows;

  // Batches until the last row has passed the given number of workers.
  ROTOR_CELL int batches(int workers) const {
    return divide_up(rows + 2 * depth, batch_rows) + workers;
  }

  // All that the memory warp does.
  ROTOR_CELL void load_and_store(const Fields<Real>& f, Surface surface) const {
    const int left = int(blockIdx.x) * width;
    const MemoryWarp<Real, Columns, Scars> memory_warp(f, left, min(left + width, f.n),
                                                       halo, top);
    // In flight while a batch is computed.
    typename MemoryWarp<Real, Columns, Scars>::Load loads[batch_rows] = {};
    const auto load = [&](int batch) {
#pragma unroll
      for (int i = 0; i < batch_rows; ++i)
        memory_warp.load(min(batch * batch_rows + i - depth, rows + depth), loads[i]);
    };
#if __CUDA_ARCH__ >= 900
    // This launch may have started while the one before it drained.
    cudaGridDependencySynchronize();
#endif
    load(0);
#pragma unroll 1
    for (int batch = 0; batch <= batches(strip_workers); ++batch) {
#pragma unroll
      for (int i = 0; i < batch_rows; ++i) {
        const int number = batch * batch_rows + i;
        memory_warp.deliver(loads[i], shared.buffers[~batch & 1][0][i],
                            shared.scars.row(number));
        if (Scars) shared.scars.note_scar(number);
      }
      load(batch + 1);
      const int first = (batch - strip_workers - 1) * batch_rows - 2 * depth;
      auto& finished = shared.buffers[batch & 1][strip_workers];
#pragma unroll
      for (int i = 0; i < batch_rows; ++i) {
        if (unsigned(first + i) < rows) memory_warp.store(first + i, finished[i]);
      }
      if (surface != 0) {
#pragma unroll 1
        for (int y = max(first, 0); y < min(first + batch_rows, rows); ++y)
          memory_warp.draw(y, finished[y - first], shared.scars.row(y + depth),
                           surface);
      }
      block_barrier();
    }
  }

  // All that a worker does.
  ROTOR_CELL void work(const Coefficients<Real>& c, int worker) const {
    // A level keeps two rows. When the row below them arrives, it passes the middle one
    // on, a step older.
    Pack<Real, Columns> north[Levels] = {};
    Cells centre[Levels] = {};

    // `codes(i)` are those of the row that came i after the batch's first.
    const auto take_batch = [&](int batch, auto codes) {
#pragma unroll
      for (int i = 0; i < batch_rows; ++i) {
        Cells row = shared.buffers[batch & 1][worker][i].read();
#pragma unroll
        for (int level = 0; level < Levels; ++level) {
          const Cells older =
              centre[level].stepped(c, codes(i - 1 - level), north[level], row.e);
          north[level] = centre[level].e;
          centre[level] = row;
          row = older;
        }
        shared.buffers[~batch & 1][worker + 1][i].write(row);
      }
    };

    for (int i = 0; i < 2 * batch_rows && worker == 0; ++i)
      shared.buffers[i % 2][0][i / 2].prepare_for_loads();

    // Each level spoils two more of the leading rows, so later workers can start later.
    int batch = 0;
    for (; batch < worker + 1 + 2 * worker * Levels / batch_rows; ++batch)
      block_barrier();
#pragma unroll 1
    for (const int end = batches(worker + 1); batch < end; ++batch) {
      const int first = (batch - worker - 1) * batch_rows - worker * Levels;
      if (Scars && shared.scars.any_scar(first - Levels, Levels + batch_rows - 1)) {
        take_batch(batch, [&](int i) { return shared.scars.of_lane(first + i); });
      } else {
        take_batch(batch, [](int) { return ScarCodes<Columns>(); });
      }
      block_barrier();
    }
    for (; batch <= batches(strip_workers); ++batch) block_barrier();
  }
};

template <class Real, int Columns, int Levels, bool Scars, int Blocks, class Buffer>
__global__ void __launch_bounds__((strip_workers + 1) * lanes, Blocks)
    advance_strips(const __grid_constant__ Fields<Real> f, Coefficients<Real> c,
                   Band band, int height, Surface surface) {
  using ThisStrip = Strip<Real, Columns, Levels, Scars, Buffer>;
  extern __shared__ __align__(16) char shared[];
  const int top = band.top + int(blockIdx.y) * height;
  const ThisStrip strip{*reinterpret_cast<typename ThisStrip::Shared*>(shared), top,
                        min(height, band.bottom - top)};
  const int warp = warp_index();
  if (warp == strip_workers) {
    strip.load_and_store(f, surface);
  } else {
    strip.work(c, warp);
  }
}

}  // namespace rotor::cardiac
