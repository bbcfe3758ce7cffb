#pragma once

#include "sim/cardiac/kernels/v5_row.cuh"

namespace rotor::cardiac {

// A row on its way from one warp of a strip to the next.
template <class Real, int Columns, bool Scars>
struct RowBuffer {
  using Cells = Row<Real, Columns, Scars>;
  SharedValues<Real, Columns> e, r;
  ScarCode scar[Scars ? lanes * Columns : 16];

  ROTOR_CELL auto& lane_codes() {
    using Codes = std::conditional_t<Columns == 2, std::uint16_t, ScarCodes<Columns>>;
    static_assert(sizeof(Codes) == Columns);
    return reinterpret_cast<Codes*>(scar)[threadIdx.x];
  }
  ROTOR_CELL Cells read() { return {e.read(), r.read(), Scars ? lane_codes() : 0U}; }
  ROTOR_CELL void write(const Cells& row) {
    e.write(row.e);
    r.write(row.r);
    if (Scars) lane_codes() = row.scar_codes;
  }
};

// The warp that moves a strip's rows between memory and the buffers, adjacent lanes
// taking adjacent 16-byte pieces. Strips at an edge must be no slower than the rest, so
// all run the same code: each lane also fetches one of the 16 mirrored cells beyond
// either edge, if the strip reaches it.
template <class Real, int Columns, bool Scars>
class MemoryWarp {
  static constexpr int piece = SharedValues<Real, Columns>::piece,
                       pieces = Columns / piece;
  using Piece = Pack<Real, piece>;
  using ScarPiece = Pack<ScarCode, piece>;

 public:
  struct Load {
    Piece e[pieces], r[pieces];
    ScarPiece scar[pieces];
    Real ghost_e, ghost_r;
    ScarCode ghost_scar;
  };

  ROTOR_CELL MemoryWarp(const Fields<Real>& f, int left, int right, int halo)
      : f_(f), left_(left), right_(right), origin_(left - halo) {
    const int lane = threadIdx.x;
    const int ghost_x = lane < lanes / 2 ? -1 - lane : f.n + lane - lanes / 2;
    ghost_column_ = ghost_x - origin_;
    ghost_source_ = f.mirror(ghost_x);
  }

  ROTOR_CELL void load(int y, Load& load) const {
    const std::ptrdiff_t start = f_.index(0, f_.mirror(y));
#pragma unroll
    for (int p = 0; p < pieces; ++p) {
      const std::ptrdiff_t i =
          start + min(max(origin_ + column(p), 0), (f_.n - 1) / piece * piece);
      load.e[p] = *reinterpret_cast<const Piece*>(f_.e + i);
      load.r[p] = *reinterpret_cast<const Piece*>(f_.r + i);
      if (Scars) load.scar[p] = *reinterpret_cast<const ScarPiece*>(f_.scar + i);
    }
    if (!has_ghost()) return;
    load.ghost_e = f_.e[start + ghost_source_];
    load.ghost_r = f_.r[start + ghost_source_];
    if (Scars) load.ghost_scar = f_.scar[start + ghost_source_];
  }

  ROTOR_CELL void deliver(const Load& load,
                          RowBuffer<Real, Columns, Scars>& buffer) const {
#pragma unroll
    for (int p = 0; p < pieces; ++p) {
      buffer.e.piece_at(column(p)) = load.e[p];
      buffer.r.piece_at(column(p)) = load.r[p];
      if (Scars) reinterpret_cast<ScarPiece&>(buffer.scar[column(p)]) = load.scar[p];
    }
    __syncwarp();
    if (!has_ghost()) return;
    buffer.e.at(ghost_column_) = load.ghost_e;
    buffer.r.at(ghost_column_) = load.ghost_r;
    if (Scars) buffer.scar[ghost_column_] = load.ghost_scar;
  }

  // The last piece of a row may reach into its padding.
  ROTOR_CELL void store(int y, RowBuffer<Real, Columns, Scars>& buffer) const {
#pragma unroll
    for (int p = 0; p < pieces; ++p) {
      const int x = origin_ + column(p);
      const Piece e = buffer.e.piece_at(column(p)), r = buffer.r.piece_at(column(p));
      if (x < left_ || x >= right_) continue;
      store_together<piece>(f_.e_next + f_.index(x, y), e.at);
      store_together<piece>(f_.r_next + f_.index(x, y), r.at);
    }
  }

  ROTOR_CELL void draw(int y, RowBuffer<Real, Columns, Scars>& buffer,
                       Surface surface) const {
#pragma unroll 1
    for (int x = left_ + int(threadIdx.x); x < right_; x += lanes) {
      const int i = x - origin_;
      write_texel(surface, x, y, buffer.e.at(i), buffer.r.at(i),
                  Scars ? buffer.scar[i] : all_sides_open);
    }
  }

 private:
  ROTOR_CELL static int column(int p) { return (p * lanes + int(threadIdx.x)) * piece; }
  ROTOR_CELL bool has_ghost() const {
    return ghost_column_ >= 0 && ghost_column_ < lanes * Columns;
  }

  const Fields<Real>& f_;
  int left_, right_, origin_;
  int ghost_column_, ghost_source_;
};

}  // namespace rotor::cardiac
