#pragma once

#include "sim/cardiac/kernels/v5_row.cuh"

namespace rotor::cardiac {

// A row on its way from one warp of a strip to the next.
template <class Real, int Columns>
struct RowBuffer {
  using Cells = Row<Real, Columns>;
  SharedValues<Real, Columns> e, r;

  // Fills in whatever a row holds besides E and R.
  ROTOR_CELL void prepare_for_loads() {}
  ROTOR_CELL Cells read() { return {e.read(), r.read()}; }
  ROTOR_CELL void write(const Cells& row) {
    e.write(row.e);
    r.write(row.r);
  }
};

// The scar codes of the rows that are on their way through a strip, by their number.
template <int Columns, int Rows>
struct ScarRing {
  alignas(16) ScarCode codes[Rows][lanes * Columns];
  bool has_scar[Rows];

  ROTOR_CELL ScarCode* row(unsigned number) { return codes[number % Rows]; }
  ROTOR_CELL ScarCodes<Columns> of_lane(unsigned number) const {
    return ScarCodes<Columns>(&codes[number % Rows][threadIdx.x * Columns]);
  }
  ROTOR_CELL void note_scar(unsigned number) {
    __syncwarp();
    has_scar[number % Rows] = __any_sync(whole_warp, !of_lane(number).are_open());
  }
  ROTOR_CELL bool any_scar(unsigned first, int rows) const {
    const unsigned number = first + min(int(threadIdx.x), rows - 1);
    return __any_sync(whole_warp, has_scar[number % Rows]);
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
  using ScarPiece = Bits<piece>;
  using Buffer = RowBuffer<Real, Columns>;

 public:
  struct Load {
    Piece e[pieces], r[pieces];
    ScarPiece scar[pieces];
    Real ghost_e, ghost_r;
    unsigned ghost_scar;
  };

  ROTOR_CELL MemoryWarp(const Fields<Real>& f, int left, int right, int halo, int top)
      : f_(f.from_row(top)),
        top_(top),
        left_(left),
        right_(right),
        origin_(left - halo) {
    const int lane = threadIdx.x;
    const int ghost_x = lane < lanes / 2 ? -1 - lane : f.n + lane - lanes / 2;
    ghost_column_ = ghost_x - origin_;
    ghost_source_ = f.mirror(ghost_x);
#pragma unroll
    for (int p = 0; p < pieces; ++p) {
      const int x = origin_ + column(p);
      sources_[p] = min(max(x, 0), (f.n - 1) / piece * piece);
      stored_ |= unsigned(x >= left && x < right) << p;
    }
    pin(f_.e), pin(f_.r), pin(f_.e_next), pin(f_.r_next);
    if (Scars) pin(f_.scar);
  }

  // Rows count from the strip's top.
  ROTOR_CELL void load(int y, Load& load) const {
    const int start = (f_.mirror(top_ + y) - top_) * f_.pitch;
#pragma unroll
    for (int p = 0; p < pieces; ++p) {
      int i = start + sources_[p];
      pin(i);
      load.e[p] = *reinterpret_cast<const Piece*>(f_.e + i);
      load.r[p] = *reinterpret_cast<const Piece*>(f_.r + i);
      if (Scars) load.scar[p] = *reinterpret_cast<const ScarPiece*>(f_.scar + i);
    }
    int i = start + ghost_source_;
    pin(i);
    if (!has_ghost()) return;
    load.ghost_e = f_.e[i];
    load.ghost_r = f_.r[i];
    if (Scars) load.ghost_scar = f_.scar[i];
  }

  ROTOR_CELL void deliver(const Load& load, Buffer& buffer, ScarCode* codes) const {
#pragma unroll
    for (int p = 0; p < pieces; ++p) {
      buffer.e.piece_at(column(p)) = load.e[p];
      buffer.r.piece_at(column(p)) = load.r[p];
      if (Scars) reinterpret_cast<ScarPiece&>(codes[column(p)]) = load.scar[p];
    }
    __syncwarp();
    if (!has_ghost()) return;
    buffer.e.at(ghost_column_) = load.ghost_e;
    buffer.r.at(ghost_column_) = load.ghost_r;
    if (Scars) codes[ghost_column_] = load.ghost_scar;
  }

  // The last piece of a row may reach into its padding.
  ROTOR_CELL void store(int y, Buffer& buffer) const {
    int start = y * f_.pitch + origin_ + column(0);
    pin(start);
    Real *e_next = f_.e_next + start, *r_next = f_.r_next + start;
    pin(e_next), pin(r_next);
#pragma unroll
    for (int p = 0; p < pieces; ++p) {
      const Piece e = buffer.e.piece_at(column(p)), r = buffer.r.piece_at(column(p));
      if (stored_ >> p & 1) store_together<piece>(e_next + p * lanes * piece, e.at);
      if (stored_ >> p & 1) store_together<piece>(r_next + p * lanes * piece, r.at);
    }
  }

  ROTOR_CELL void draw(int y, Buffer& buffer, const ScarCode* codes,
                       Surface surface) const {
#pragma unroll 1
    for (int x = left_ + int(threadIdx.x); x < right_; x += lanes) {
      const int i = x - origin_;
      write_texel(surface, x, top_ + y, buffer.e.at(i), buffer.r.at(i),
                  Scars ? codes[i] : all_sides_open);
    }
  }

 private:
  ROTOR_CELL static int column(int p) { return (p * lanes + int(threadIdx.x)) * piece; }
  ROTOR_CELL bool has_ghost() const {
    return ghost_column_ >= 0 && ghost_column_ < lanes * Columns;
  }

  Fields<Real> f_;  // moved down to the top row, so that 32 bits reach every row
  int top_, left_, right_, origin_;
  int sources_[pieces];
  unsigned stored_ = 0;  // a bit for each piece
  int ghost_column_, ghost_source_;
};

}  // namespace rotor::cardiac
