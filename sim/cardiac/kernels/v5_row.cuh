#pragma once

#include <bit>
#include <numeric>
#include <tuple>

#include "sim/cardiac/kernels/cell.cuh"

// What both v5 strategies share: a warp holds a row of cells in registers, a few
// adjacent ones in each lane.
namespace rotor::cardiac {

inline constexpr int lanes = 32;
inline constexpr unsigned whole_warp = 0xffffffff;

// Aligned, so that one instruction moves up to 16 bytes.
template <class T, int Columns>
struct alignas(std::gcd(sizeof(T) * Columns, 16)) Pack {
  static constexpr int piece = std::gcd(Columns, 16 / sizeof(T));
  T at[Columns];
};

// A type that one instruction moves. Left to itself, the compiler takes adjacent values
// one at a time.
template <int Bytes>
using Bits = std::tuple_element_t<
    std::countr_zero(unsigned(Bytes)),
    std::tuple<std::uint8_t, std::uint16_t, unsigned, uint2, uint4>>;

template <int Count, class Real>
ROTOR_CELL void store_together(Real* to, const Real* values) {
  constexpr int bytes = Count * sizeof(Real);
  Bits<bytes> piece;
  memcpy(&piece, values, bytes);
  __stcg(reinterpret_cast<decltype(piece)*>(to), piece);
}

// A lane's scar codes, a byte a column. By default there is no scar, and the compiler
// then drops all that handles one.
template <int Columns>
struct ScarCodes {
  static constexpr unsigned open = all_sides_open * 0x01010101U;
  static constexpr int size = divide_up(Columns, 4);
  unsigned words[size];

  ROTOR_CELL ScarCodes() {
    for (unsigned& word : words) word = open;
  }
  ROTOR_CELL explicit ScarCodes(const ScarCode* aligned) : ScarCodes() {
    using Piece = Bits<std::gcd(Columns, 8)>;
#pragma unroll
    for (int i = 0; i < Columns; i += sizeof(Piece)) {
      const Piece piece = *reinterpret_cast<const Piece*>(aligned + i);
      memcpy(reinterpret_cast<char*>(words) + i, &piece, sizeof piece);
    }
  }
  ROTOR_CELL ScarCode operator[](int column) const {
    return words[column / 4] >> column % 4 * 8;
  }
  ROTOR_CELL bool is_scar(int column) const {
    return words[column / 4] & scar_flag << column % 4 * 8;
  }
  ROTOR_CELL bool are_open() const {
    unsigned difference = 0;
    for (const unsigned word : words) difference |= word ^ open;
    return difference == 0;
  }
};

template <class Real, int Columns>
struct Row {
  using Values = Pack<Real, Columns>;
  Values e;
  Values r;

  // This row a step later, between the given neighbours.
  template <class Codes>
  ROTOR_CELL Row stepped(const Coefficients<Real>& c, Codes codes, const Values& north,
                         const Values& south, Real west, Real east) const {
    Row next;
#pragma unroll
    for (int i = 0; i < Columns; ++i) {
      const Real diffused =
          diffuse(c.alpha, -Real(codes[i]), e.at[i], i == 0 ? west : e.at[i - 1],
                  i == Columns - 1 ? east : e.at[i + 1], north.at[i], south.at[i]);
      next.e.at[i] = excite(c, codes.is_scar(i) ? e.at[i] : diffused, r.at[i]);
      next.r.at[i] = recover(c, next.e.at[i], r.at[i]);
    }
    return next;
  }

  // The same where west and east come from the neighbouring lanes. The warp's outermost
  // cells have no neighbour there and go wrong, one more column with each step. The
  // halo pays for that.
  template <class Codes>
  ROTOR_CELL Row stepped(const Coefficients<Real>& c, Codes codes, const Values& north,
                         const Values& south) const {
    const Real west = __shfl_up_sync(whole_warp, e.at[Columns - 1], 1);
    const Real east = __shfl_down_sync(whole_warp, e.at[0], 1);
    return stepped(c, codes, north, south, west, east);
  }
};

// A warp's row of one field in shared memory, laid out so that no two lanes meet in a
// bank.
template <class Real, int Columns>
struct SharedValues {
  static constexpr int piece = Pack<Real, Columns>::piece, pieces = Columns / piece;
  using Piece = Pack<Real, piece>;
  static constexpr int run = lanes + 4;
  Piece slots[(pieces - 1) * run + lanes];

  ROTOR_CELL Piece& piece_at(unsigned column) {
    return slots[column / piece % pieces * run + column / Columns];
  }
  ROTOR_CELL Real& at(unsigned column) { return piece_at(column).at[column % piece]; }

  ROTOR_CELL void write(const Pack<Real, Columns>& values) {
#pragma unroll
    for (int p = 0; p < pieces; ++p)
      slots[p * run + threadIdx.x] =
          reinterpret_cast<const Piece&>(values.at[p * piece]);
  }

  ROTOR_CELL Pack<Real, Columns> read() const {
    Pack<Real, Columns> values;
#pragma unroll
    for (int p = 0; p < pieces; ++p)
      reinterpret_cast<Piece&>(values.at[p * piece]) = slots[p * run + threadIdx.x];
    return values;
  }
};

// Makes the compiler keep a value in a register, and neither recompute it nor build on
// it ahead of time.
template <class T>
ROTOR_CELL void pin(T& value) {
  asm volatile("" : "+r"(value));
}
template <class T>
ROTOR_CELL void pin(T*& global_pointer) {
  asm volatile("" : "+l"(global_pointer));
  __builtin_assume(__isGlobal(global_pointer));
}

// Unlike __syncthreads, warps may reach this from different places in the code.
ROTOR_CELL void block_barrier() { asm volatile("bar.sync 0;" ::: "memory"); }

// The shuffle tells the compiler that all lanes agree, so branches on it keep the warp
// together.
ROTOR_CELL int warp_index() { return __shfl_sync(whole_warp, int(threadIdx.y), 0); }

}  // namespace rotor::cardiac
