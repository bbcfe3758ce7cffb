// Several steps a launch, with a tile of the tissue held in a block's registers. A
// thread has ROWS x COLUMNS cells, a warp spans the tile's width, and the warps lie one
// below the other. Each step spoils one more ring of the tile, so neighbouring tiles
// overlap.
constexpr int COLUMNS = 16 / sizeof(Real), WARPS = THREADS / 32;

struct alignas(16) Row {
  Real at[COLUMNS];
};

struct Patch {
  Real cell[ROWS][COLUMNS][STATES];
  unsigned masks[ROWS];  // a byte a cell

  ROTOR_INLINE unsigned mask(int r, int c) const {
    return MASKS ? masks[r] >> 8 * c : 4;
  }

  ROTOR_INLINE Row row(int r, int state) const {
    Row values;
#pragma unroll
    for (int c = 0; c < COLUMNS; ++c) values.at[c] = cell[r][c][state];
    return values;
  }

  ROTOR_INLINE void load(const Arrays& from, const Pass& pass, int left, int top) {
    const bool inside = left >= 0 && left + COLUMNS <= pass.n;
#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
      const long long start = (long long)mirrored(top + r, pass.n) * pass.pitch;
#pragma unroll
      for (int s = 0; s < STATES; ++s) {
        Row values;
        if (inside) {
          values = *reinterpret_cast<const Row*>(from.of[s] + start + left);
        } else {
#pragma unroll
          for (int c = 0; c < COLUMNS; ++c)
            values.at[c] = from.of[s][start + mirrored(left + c, pass.n)];
        }
#pragma unroll
        for (int c = 0; c < COLUMNS; ++c) cell[r][c][s] = values.at[c];
      }
      masks[r] = 0;
      if (MASKS && inside && COLUMNS == 4) {
        masks[r] = four_masks_at(pass, start + left);
      } else if (MASKS) {
#pragma unroll
        for (int c = 0; c < COLUMNS; ++c)
          masks[r] |= mask_at(pass, start + mirrored(left + c, pass.n)) << 8 * c;
      }
    }
#pragma unroll
    for (int r = 0; r < ROWS; ++r) clear_scar(r, POTENTIAL);
  }

  // Scar at 0 adds nothing to a neighbour's sum, which counts only its healthy sides.
  ROTOR_INLINE void clear_scar(int r, int state) {
#pragma unroll
    for (int c = 0; c < COLUMNS; ++c) {
      if (mask(r, c) & SCAR) cell[r][c][state] = 0;
    }
  }

  ROTOR_INLINE void step(Row north, Row below, const Uniforms& k, const Pass& pass,
                         Real time) {
#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
      const Row centre = row(r, POTENTIAL);
      const Row south = r + 1 < ROWS ? row(r + 1, POTENTIAL) : below;
      const Real west = __shfl_up_sync(~0u, centre.at[COLUMNS - 1], 1);
      const Real east = __shfl_down_sync(~0u, centre.at[0], 1);
#pragma unroll
      for (int c = 0; c < COLUMNS; ++c) {
        const Real diffused =
            diffuse(centre.at[c], c > 0 ? centre.at[c - 1] : west,
                    c + 1 < COLUMNS ? centre.at[c + 1] : east, north.at[c], south.at[c],
                    mask(r, c) & SIDES, pass.alpha);
        update(cell[r][c], diffused, mask(r, c) & PACED ? pass.pace : 0, time, k.value);
      }
      clear_scar(r, POTENTIAL);
      north = centre;
    }
  }

  ROTOR_INLINE void store(int r, const Arrays& to, const Pass& pass, int left, int y) {
    const long long start = (long long)y * pass.pitch + left;
#pragma unroll
    for (int s = 0; s < STATES; ++s) {
      clear_scar(r, s);
      if (left + COLUMNS <= pass.n) {
        *reinterpret_cast<Row*>(to.of[s] + start) = row(r, s);
      } else {
#pragma unroll
        for (int c = 0; c < COLUMNS; ++c) {
          if (left + c < pass.n) to.of[s][start + c] = cell[r][c][s];
        }
      }
    }
  }
};

extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS)
    advance(const Arrays from, const Arrays to, const Uniforms k, const Pass pass) {
  // Each warp's first and last row. Two sets in turn need only one barrier a step.
  __shared__ Row borders[2][WARPS][2][32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const int side = (pass.steps + COLUMNS - 1) / COLUMNS;  // lanes of halo
  const int left = (blockIdx.x * (32 - 2 * side) + lane - side) * COLUMNS;
  const int height = ROWS * WARPS - 2 * pass.steps;
  const int first_row = warp * ROWS - pass.steps;  // within the part that is stored
  const int top = blockIdx.y * height + first_row;

  Patch patch;
  follow_previous_launch();
  patch.load(from, pass, left, top);
#pragma unroll 1
  for (int step = 0; step < pass.steps; ++step) {
    auto& border = borders[step % 2];
    border[warp][0][lane] = patch.row(0, POTENTIAL);
    border[warp][1][lane] = patch.row(ROWS - 1, POTENTIAL);
    __syncthreads();
    patch.step(border[max(warp - 1, 0)][1][lane],
               border[min(warp + 1, WARPS - 1)][0][lane], k, pass,
               pass.time + step * pass.dt);
  }
  if (lane < side || lane >= 32 - side) return;
#pragma unroll
  for (int r = 0; r < ROWS; ++r) {
    if (first_row + r >= 0 && first_row + r < height && top + r < pass.n)
      patch.store(r, to, pass, left, top + r);
  }
}
