#pragma once

#include <type_traits>

#include "sim/cardiac/kernels/cell.cuh"

// What both v5 strategies share: a warp holds a row of cells in registers, a few
// adjacent ones in each lane.
namespace rotor::cardiac {

inline constexpr int lanes = 32;
inline constexpr unsigned whole_warp = 0xffffffff;

// Aligned, so that one instruction moves up to 16 bytes.
template <class T, int Columns>
struct alignas(sizeof(T) * Columns < 16 ? sizeof(T) * Columns : 16) Pack {
  static constexpr int piece = sizeof(T) * Columns < 16 ? Columns : 16 / sizeof(T);
  T at[Columns];
};

// Left to itself, the compiler stores adjacent values one at a time.
template <int Count, class Real>
ROTOR_CELL void store_together(Real* to, const Real* values) {
  constexpr int bytes = Count * sizeof(Real);
  std::conditional_t<bytes == 16, uint4,
                     std::conditional_t<bytes == 8, uint2, unsigned>>
      piece;
  memcpy(&piece, values, bytes);
  __stcg(reinterpret_cast<decltype(piece)*>(to), piece);
}

// A byte a column, in one integer.
template <int Columns>
using ScarCodes = std::conditional_t<(Columns > 4), std::uint64_t, std::uint32_t>;

template <class Real, int Columns, bool Scars>
struct Row {
  using Values = Pack<Real, Columns>;
  Values e;
  Values r;
  ScarCodes<Columns> scar_codes;

  ROTOR_CELL unsigned scar_code(int column) const {
    return Scars ? (scar_codes >> 8 * column) & 0xff : all_sides_open;
  }

  // This row a step later. West and east come from the neighbouring lanes; the warp's
  // outermost cells have no neighbour there and go wrong, one more column with each
  // step. The halo pays for that.
  ROTOR_CELL Row stepped(const Coefficients<Real>& c, const Values& north,
                         const Values& south) const {
    const Real from_west = __shfl_up_sync(whole_warp, e.at[Columns - 1], 1);
    const Real from_east = __shfl_down_sync(whole_warp, e.at[0], 1);
    Row next = *this;
#pragma unroll
    for (int i = 0; i < Columns; ++i) {
      const Real west = i == 0 ? from_west : e.at[i - 1];
      const Real east = i == Columns - 1 ? from_east : e.at[i + 1];
      next.e.at[i] = excite(
          c, diffuse(c, scar_code(i), e.at[i], west, east, north.at[i], south.at[i]),
          r.at[i]);
      next.r.at[i] = recover(c, next.e.at[i], r.at[i]);
    }
    return next;
  }
};

// A warp's row of one field in shared memory, laid out so that no two lanes meet in a
// bank.
template <class Real, int Columns>
struct SharedValues {
  static constexpr int piece = Pack<Real, Columns>::piece, pieces = Columns / piece;
  using Piece = Pack<Real, piece>;
  Piece slots[pieces][pieces == 1 ? lanes : lanes + 4];

  ROTOR_CELL Piece& piece_at(int column) {
    return slots[column / piece % pieces][column / Columns];
  }
  ROTOR_CELL Real& at(int column) { return piece_at(column).at[column % piece]; }

  ROTOR_CELL void write(const Pack<Real, Columns>& values) {
#pragma unroll
    for (int p = 0; p < pieces; ++p)
      slots[p][threadIdx.x] = reinterpret_cast<const Piece&>(values.at[p * piece]);
  }

  ROTOR_CELL Pack<Real, Columns> read() const {
    Pack<Real, Columns> values;
#pragma unroll
    for (int p = 0; p < pieces; ++p)
      reinterpret_cast<Piece&>(values.at[p * piece]) = slots[p][threadIdx.x];
    return values;
  }
};

// Unlike __syncthreads, warps may reach this from different places in the code.
ROTOR_CELL void block_barrier() { asm volatile("bar.sync 0;" ::: "memory"); }

// The shuffle tells the compiler that all lanes agree, so branches on it keep the warp
// together.
ROTOR_CELL int warp_index() { return __shfl_sync(whole_warp, int(threadIdx.y), 0); }

}  // namespace rotor::cardiac
