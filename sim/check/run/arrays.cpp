#include "sim/check/run/arrays.hpp"

#include <random>

#include "sim/cardiac/kernels/kernel_table.hpp"

namespace rotor::check {
using cardiac::Precision;

Cell along_side(int side, int place, int depth, int n) {
  const int across = side % 2 == 0 ? depth : n + 1 - depth;
  return side < 2 ? Cell{place, across} : Cell{across, place};
}

Cell cell_at(std::int64_t index, int n) {
  const std::int64_t column = (index % (n + 2) + n + 2) % (n + 2);
  return {static_cast<int>((index - column) / (n + 2)), static_cast<int>(column)};
}

Arrays::Arrays(int n, Precision precision) : n_(n), precision_(precision) {
  const auto side = static_cast<std::size_t>(n) + 2;
  for (cardiac::Memory& array : arrays_) array = {cardiac::host_backend(), side * side * bytes_of(precision)};
}

Arrays Arrays::random(int n, Precision precision, std::uint64_t seed) {
  Arrays arrays(n, precision);
  std::mt19937_64 bits(seed);
  with_real(precision, [&]<class Real>(Real) {
    for (const Quantity array : {Quantity::e, Quantity::e_prev, Quantity::r}) {
      const cardiac::Memory& memory = arrays.arrays_[static_cast<int>(array)];
      const double scale = (array == Quantity::r ? 2 : 1) * 0x1p-53;
      std::generate_n(memory.as<Real>(), memory.size() / sizeof(Real),
                      [&] { return static_cast<Real>(static_cast<double>(bits() >> 11) * scale); });
    }
  });
  return arrays;
}

Arrays Arrays::of(const cardiac::Tissue& tissue, Precision precision) {
  Arrays arrays(tissue.n(), precision);
  with_real(tissue.precision(), [&]<class Real>(Real) {
    const cardiac::Grid<Real> grid = tissue.grid<Real>();
    for_each_tissue_cell(grid.n, [&](Cell cell) {
      arrays.set(Quantity::e_prev, cell, grid.e[grid.index(cell.column - 1, cell.row - 1)]);
      arrays.set(Quantity::r, cell, grid.r[grid.index(cell.column - 1, cell.row - 1)]);
    });
  });
  return arrays;
}

void Arrays::store_in(cardiac::Tissue& tissue) const {
  with_real(tissue.precision(), [&]<class Real>(Real) {
    const cardiac::Grid<Real> grid = tissue.grid<Real>();
    for_each_tissue_cell(n_, [&](Cell cell) {
      grid.e[grid.index(cell.column - 1, cell.row - 1)] = static_cast<Real>(at(Quantity::e_prev, cell));
      grid.r[grid.index(cell.column - 1, cell.row - 1)] = static_cast<Real>(at(Quantity::r, cell));
    });
  });
}

Arrays Arrays::copy() const {
  Arrays same(n_, precision_);
  for (const Quantity array : {Quantity::e, Quantity::e_prev, Quantity::r})
    std::ranges::copy(bytes(array), same.bytes(array).begin());
  return same;
}

std::span<std::byte> Arrays::bytes(Quantity array) const {
  const cardiac::Memory& memory = arrays_[static_cast<int>(array)];
  return {memory.as<std::byte>(), memory.size()};
}

double Arrays::at(Quantity array, Cell cell) const {
  const std::size_t index = static_cast<std::size_t>(cell.row) * (n_ + 2) + cell.column;
  return with_real(precision_,
                   [&]<class Real>(Real) -> double { return arrays_[static_cast<int>(array)].as<Real>()[index]; });
}

void Arrays::set(Quantity array, Cell cell, double value) {
  const std::size_t index = static_cast<std::size_t>(cell.row) * (n_ + 2) + cell.column;
  with_real(precision_,
            [&]<class Real>(Real) { arrays_[static_cast<int>(array)].as<Real>()[index] = static_cast<Real>(value); });
}

void Arrays::mirror_edges() {
  for (int side = 0; side < 4; ++side) {
    for (int place = 1; place <= n_; ++place)
      set(Quantity::e_prev, along_side(side, place, 0, n_), at(Quantity::e_prev, along_side(side, place, 2, n_)));
  }
}

Arrays serial_steps(const Arrays& start, const cardiac::Scheme& scheme, int steps) {
  cardiac::Tissue tissue(start.n(), Precision::f64, cardiac::host_backend());
  start.store_in(tissue);
  cardiac::find_kernel("serial").make({"serial", Precision::f64})->advance(tissue, scheme, steps, 0);
  return Arrays::of(tissue, Precision::f64);
}

}  // namespace rotor::check
