#pragma once

#include "sim/cardiac/kernels/v5_row.cuh"

namespace rotor::cardiac {

// A lane's way into memory. Beyond an edge it loads the mirror image, which evolves
// exactly as ghost cells would, however many steps it is kept.
template <class Real, int Columns, bool Scars>
struct Lane {
  using Cells = Row<Real, Columns>;
  using Values = Pack<Real, Columns>;

  Fields<Real>
      f;  // moved down to the block's top row, so that 32 bits reach every row it needs
  int top;
  int x;
  bool inside;  // alike for the whole warp: lanes that load in two ways would wait for
                // memory twice
  int mirrored[Columns];

  ROTOR_CELL Lane(const Fields<Real>& fields, int warp_left, int block_top)
      : f(fields.from_row(block_top)),
        top(block_top),
        x(warp_left + int(threadIdx.x) * Columns),
        inside(warp_left >= 0 && warp_left + lanes * Columns <= f.n) {
#pragma unroll
    for (int i = 0; i < Columns; ++i) pin(mirrored[i] = f.mirror(x + i));
  }

  ROTOR_CELL int row_offset(int y) const { return (f.mirror(y) - top) * f.pitch; }

  template <bool Inside, class T>
  ROTOR_CELL Pack<T, Columns> gather(const T* field, int offset) const {
    Pack<T, Columns> pack;
    if constexpr (Inside) {
      pack = *reinterpret_cast<const Pack<T, Columns>*>(field + (offset + mirrored[0]));
    } else {
#pragma unroll
      for (int i = 0; i < Columns; ++i) pack.at[i] = field[offset + mirrored[i]];
    }
    return pack;
  }

  template <bool Inside>
  ROTOR_CELL void load_values(int offset, Cells& row) const {
    row.e = gather<Inside>(f.e, offset);
    row.r = gather<Inside>(f.r, offset);
  }

  template <bool Inside>
  ROTOR_CELL void load_all(int offset, Cells& row, ScarCodes<Columns>& codes) const {
    load_values<Inside>(offset, row);
    if (Scars) codes = ScarCodes<Columns>(gather<Inside>(f.scar, offset).at);
  }

  ROTOR_CELL void load(int offset, Cells& row, ScarCodes<Columns>& codes) const {
    inside ? load_all<true>(offset, row, codes) : load_all<false>(offset, row, codes);
  }

  // The last lane of a row may write into its padding.
  ROTOR_CELL void store(int offset, const Cells& row) const {
#pragma unroll
    for (int i = 0; i < Columns; i += Values::piece) {
      store_together<Values::piece>(f.e_next + (offset + mirrored[0]) + i,
                                    row.e.at + i);
      store_together<Values::piece>(f.r_next + (offset + mirrored[0]) + i,
                                    row.r.at + i);
    }
  }

  ROTOR_CELL void draw(Surface surface, int y, const Cells& row,
                       ScarCodes<Columns> codes) const {
#pragma unroll
    for (int i = 0; i < Columns; ++i) {
      if (x + i < f.n)
        write_texel(surface, x + i, y, row.e.at[i], row.r.at[i], codes[i]);
    }
  }
};

}  // namespace rotor::cardiac
