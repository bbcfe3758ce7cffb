#pragma once

#include "sim/cardiac/kernels/v5_frame_map.hpp"
#include "sim/cardiac/kernels/v5_link.cuh"

namespace rotor::cardiac {

// The scar codes of a patch's row, in four bits a cell.
struct PackedCodes {
  unsigned bits = all_sides_open * 0x11111111U;

  ROTOR_CELL unsigned operator[](int column) const { return bits >> 4 * column & 15; }
  ROTOR_CELL bool is_scar(int column) const { return bits & scar_flag << 4 * column; }
};

// What shared memory holds of a tile's patches. Like pieces of adjacent patches lie
// side by side, so no two lanes meet in a bank.
template <class Real, PatchForm form>
struct SharedPatches {
  static constexpr int piece = form.piece();
  // R, and before and after the steps any field on its way.
  Pack<Real, piece> pieces[form.rows][form.columns / piece][form.threads + 1];
  PackedCodes codes[form.rows][form.threads];

  ROTOR_CELL Real& at(int patch, int y, int x) {
    return pieces[y][x / piece][patch].at[x % piece];
  }
};

// A thread's rectangle of cells. E is in registers, and R too if there is room.
template <class Real, PatchForm form>
class Patch {
  static constexpr int columns = form.columns, rows = form.rows, piece = form.piece();
  using Piece = Pack<Real, piece>;
  using Values = Pack<Real, columns>;

 public:
  Values e[rows], r[rows];

  ROTOR_CELL Patch(SharedPatches<Real, form>& shared, const FrameMap& map, int number)
      : shared_(shared), number_(number) {
    const Coordinates at{number % map.across.patches, number / map.across.patches};
    west_ = {slot_offset<Real>(map.west_of(at), 0)};
    east_ = {slot_offset<Real>(map.west_of({at.x + 1, at.y}), 1)};
    north_ = {slot_offset<Real>(map.north_of(at), 0)};
    south_ = {slot_offset<Real>(map.north_of({at.x, at.y + 1}), 1)};
  }

  ROTOR_CELL void read(Values (&field)[rows]) const {
#pragma unroll
    for (int y = 0; y < rows; ++y) field[y] = load(shared_row(y));
  }
  ROTOR_CELL void write(const Values (&field)[rows]) const {
#pragma unroll
    for (int y = 0; y < rows; ++y) store(shared_row(y), field[y]);
  }

  ROTOR_CELL void post_sides() {
#pragma unroll
    for (int y = 0; y < rows; ++y) post_sides_down_to(y);
  }

  template <bool NearScar>
  ROTOR_CELL void advance(const Coefficients<Real>& c) {
    Values north = load(side(north_));
    Piece west, east;
#pragma unroll
    for (int y = 0; y < rows; ++y) {
      if (y % piece == 0) west = side(west_)(y), east = side(east_)(y);
      const Row<Real, columns> row{e[y], form.holds_r ? r[y] : load(shared_row(y))};
      const Values south = y + 1 < rows ? e[y + 1] : load(side(south_));
      const PackedCodes codes = NearScar ? shared_.codes[y][number_] : PackedCodes();
      const auto next =
          row.stepped(c, codes, north, south, west.at[y % piece], east.at[y % piece]);
      north = e[y];
      e[y] = next.e;
      form.holds_r ? void(r[y] = next.r) : store(shared_row(y), next.r);
      post_sides_down_to(y);
    }
  }

 private:
  // Each gives a function from a cell of a row or a side to the piece that begins
  // there.
  ROTOR_CELL auto shared_row(int y) const {
    return [=, this](int x) -> Piece& { return shared_.pieces[y][x / piece][number_]; };
  }
  ROTOR_CELL static auto side(Slot slot) {
    return [=](int cell) -> Piece& {
      return slot.as<Piece>(2 * sizeof(Real) * form.link_on(0, cell));
    };
  }

  template <class Pieces>
  ROTOR_CELL static Values load(Pieces piece_at) {
    Values row;
#pragma unroll
    for (int x = 0; x < columns; x += piece)
      reinterpret_cast<Piece&>(row.at[x]) = piece_at(x);
    return row;
  }
  template <class Pieces>
  ROTOR_CELL static void store(Pieces piece_at, const Values& row) {
#pragma unroll
    for (int x = 0; x < columns; x += piece)
      piece_at(x) = reinterpret_cast<const Piece&>(row.at[x]);
  }

  // Gives the neighbours each piece of a side that ends in this row.
  ROTOR_CELL void post_sides_down_to(int y) {
    if (y == 0) store(side(north_), e[y]);
    if (const int first = y + 1 - piece; first % piece == 0) {
      Piece west, east;
#pragma unroll
      for (int i = 0; i < piece; ++i) {
        west.at[i] = e[first + i].at[0];
        east.at[i] = e[first + i].at[columns - 1];
      }
      side(west_)(first) = west;
      side(east_)(first) = east;
    }
    if (y < rows - 1) return;
    store(side(south_), e[y]);
    west_.change(), east_.change(), north_.change(), south_.change();
  }

  SharedPatches<Real, form>& shared_;
  int number_;
  Slot west_, east_, north_, south_;
};

}  // namespace rotor::cardiac
