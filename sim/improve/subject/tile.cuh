#include "sim/improve/subject/access.cuh"

// v4 with switches. A block holds WIDTH x HEIGHT cells and a ring of one around them.
// Each step after the first spoils one more cell from the rim, so the halo is not kept.
extern "C" __global__ void LAUNCH_BOUNDS advance(Tissue f, Coefficients<Real> c,
                                                 int steps) {
  const int u = threadIdx.x * CELLS_ACROSS;
  const int v = threadIdx.y * CELLS_DOWN;
  const int x = blockIdx.x * (WIDTH - 2 * HALO_X) - HALO_X + u;
  const int y = blockIdx.y * (HEIGHT - 2 * HALO_Y) - HALO_Y + v;
  Cells<Real> e;
  Cells<Real> r;
  Cells<int> sides;

  // This thread's cells.
#pragma unroll
  for (int j = 0; j < CELLS_DOWN; ++j) {
    if (VECTOR > 1 && x >= 0 && x + CELLS_ACROSS <= f.n) {
#pragma unroll
      for (int i = 0; i < CELLS_ACROSS; i += VECTOR) {
        load_vector(f, f.e, x + i, y + j, &e[j][i]);
        load_vector(f, f.r, x + i, y + j, &r[j][i]);
      }
    } else {
#pragma unroll
      for (int i = 0; i < CELLS_ACROSS; ++i) {
        e[j][i] = load(f, f.e, x + i, y + j);
        r[j][i] = load(f, f.r, x + i, y + j);
      }
    }
#pragma unroll
    for (int i = 0; i < CELLS_ACROSS; ++i) {
      sides[j][i] = load_sides(f, x + i, y + j);
    }
  }

  // Threads on the tile's rim also fetch the ring.
#pragma unroll
  for (int j = 0; j < CELLS_DOWN; ++j) {
    if (threadIdx.x == 0) {
      tile(0, -1, j) = load(f, f.e, x - 1, y + j);
    }
    if (threadIdx.x == BLOCK_WIDTH - 1) {
      tile(0, CELLS_ACROSS, j) = load(f, f.e, x + CELLS_ACROSS, y + j);
    }
  }
#pragma unroll
  for (int i = 0; i < CELLS_ACROSS; ++i) {
    if (threadIdx.y == 0) {
      tile(0, i, -1) = load(f, f.e, x + i, y - 1);
    }
    if (threadIdx.y == BLOCK_HEIGHT - 1) {
      tile(0, i, CELLS_DOWN) = load(f, f.e, x + i, y + CELLS_DOWN);
    }
  }

#pragma unroll UNROLL_STEPS
  for (int step = 0; step < steps; ++step) {
    const int side = TWO_TILES ? step % 2 : 0;
#pragma unroll
    for (int j = 0; j < CELLS_DOWN; ++j) {
#pragma unroll
      for (int i = 0; i < CELLS_ACROSS; ++i) {
        const bool rim_x = i == 0 || i == CELLS_ACROSS - 1;
        const bool rim_y = j == 0 || j == CELLS_DOWN - 1;
        if (!REGISTERS || rim_x || rim_y) {
          tile(side, i, j) = e[j][i];
        }
      }
    }
    __syncthreads();

    Cells<Real> diffused;
#pragma unroll
    for (int j = 0; j < CELLS_DOWN; ++j) {
#pragma unroll
      for (int i = 0; i < CELLS_ACROSS; ++i) {
        const bool own_east = REGISTERS && i + 1 < CELLS_ACROSS;
        const bool own_south = REGISTERS && j + 1 < CELLS_DOWN;
        const Real west = REGISTERS && i > 0 ? e[j][i - 1] : tile(side, i - 1, j);
        const Real east = own_east ? e[j][i + 1] : tile(side, i + 1, j);
        const Real north = REGISTERS && j > 0 ? e[j - 1][i] : tile(side, i, j - 1);
        const Real south = own_south ? e[j + 1][i] : tile(side, i, j + 1);
        diffused[j][i] = diffuse(c, sides[j][i], e[j][i], west, east, north, south);
      }
    }
#pragma unroll
    for (int j = 0; j < CELLS_DOWN; ++j) {
#pragma unroll
      for (int i = 0; i < CELLS_ACROSS; ++i) {
        e[j][i] = excite(c, diffused[j][i], r[j][i]);
        r[j][i] = recover(c, e[j][i], r[j][i]);
      }
    }
    if (!TWO_TILES && step + 1 < steps) {
      __syncthreads();
    }
  }

  // The cells that are inside both the halo and the tissue.
#pragma unroll
  for (int j = 0; j < CELLS_DOWN; ++j) {
    if (v + j >= HALO_Y && v + j < HEIGHT - HALO_Y && y + j < f.n) {
#pragma unroll
      for (int i = 0; i < CELLS_ACROSS; i += VECTOR) {
        if (u + i >= HALO_X && u + i < WIDTH - HALO_X && x + i < f.n) {
          store_vector(f, f.e_next, x + i, y + j, &e[j][i]);
          store_vector(f, f.r_next, x + i, y + j, &r[j][i]);
        }
      }
    }
  }
}
