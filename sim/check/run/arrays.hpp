#pragma once

#include <array>
#include <bitset>
#include <cstdint>

#include "sim/cardiac/tissue/tissue.hpp"
#include "sim/check/finding.hpp"
#include "sim/check/source/binding.hpp"

namespace rotor::check {

inline constexpr std::array side_names{"left", "right", "top", "bottom"};
using Sides = std::bitset<side_names.size()>;

// The cell at a place, from 1 to n, along one side: a ghost cell at depth 0, and one of the edge at depth 1.
Cell along_side(int side, int place, int depth, int n);
inline bool is_tissue(Cell cell, int n) {
  return std::min(cell.row, cell.column) >= 1 && std::max(cell.row, cell.column) <= n;
}
// That of any index, in the arrays or not.
Cell cell_at(std::int64_t index, int n);

// E, E_prev and R as cardiacsim lays them out on a GPU: flat, with a ring of ghost cells. They start at zero.
class Arrays {
 public:
  Arrays(int n, cardiac::Precision precision);
  // Every value differs, so that a wrong index shows. The ghost cells and E are stale, as they are between steps.
  static Arrays random(int n, cardiac::Precision precision, std::uint64_t seed);
  // From a tissue on the host, whose E becomes E_prev.
  static Arrays of(const cardiac::Tissue& tissue, cardiac::Precision precision);
  Arrays copy() const;

  int n() const { return n_; }
  cardiac::Precision precision() const { return precision_; }
  std::span<std::byte> bytes(Quantity array) const;
  double at(Quantity array, Cell cell) const;
  void set(Quantity array, Cell cell, double value);

  void mirror_edges();
  // After a step, so that E_prev holds its result.
  void swap() { std::swap(arrays_[0], arrays_[1]); }
  // E_prev and R.
  void store_in(cardiac::Tissue& tissue) const;

 private:
  int n_;
  cardiac::Precision precision_;
  std::array<cardiac::Memory, 3> arrays_;
};

// What `serial` makes of them, in double precision.
Arrays serial_steps(const Arrays& start, const cardiac::Scheme& scheme, int steps);

template <class Action>
void for_each_tissue_cell(int n, const Action& action) {
  for (int row = 1; row <= n; ++row) {
    for (int column = 1; column <= n; ++column) action(Cell{row, column});
  }
}

}  // namespace rotor::check
