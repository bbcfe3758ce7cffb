#include "sim/cardiac/tissue/tissue.hpp"

#include <cstring>

#include "sim/cardiac/model/scenario.hpp"
#include "sim/cardiac/tissue/footprint.hpp"
#include "support/error.hpp"
#include "support/units.hpp"

namespace rotor::cardiac {

Tissue::Tissue(int n, Precision precision, const Backend& backend)
    : n_(n),
      pitch_(round_up(n + 2, row_alignment)),
      precision_(precision),
      backend_(&backend),
      e_(allocate(bytes_of(precision))),
      r_(allocate(bytes_of(precision))) {}

void Tissue::check_fits(int n, Precision precision, const Backend& backend) {
  check_grid_size(n);
  const std::size_t cells = static_cast<std::size_t>(n + 2 + row_alignment) * (n + 2);
  const std::size_t needed = cells * (values_per_update * bytes_of(precision) + 1);
  const std::size_t free = backend.free_memory();
  if (needed > free) {
    const auto [wanted, available] = format_bytes_apart(needed, free);
    refuse("a grid of {0} x {0} in {1} needs {2} of {3} memory, but {4} is free", n, name_of(precision), wanted,
           backend.traits.memory_name, available);
  }
}

Memory Tissue::allocate(int bytes_per_cell) const { return {*backend_, padded_cells() * bytes_per_cell}; }

void Tissue::prepare_to_step() {
  if (e_next_.size() == 0) e_next_ = allocate(bytes_of(precision_));
  if (r_next_.size() == 0) r_next_ = allocate(bytes_of(precision_));
}

Tissue Tissue::copy_to(const Backend& backend) const {
  Tissue copy;
  copy.n_ = n_;
  copy.pitch_ = pitch_;
  copy.precision_ = precision_;
  copy.backend_ = &backend;
  copy.e_ = e_.copy_to(backend);
  copy.r_ = r_.copy_to(backend);
  copy.scar_ = scar_.copy_to(backend);
  return copy;
}

Tissue Tissue::converted(int n, Precision precision, const Backend& backend) const {
  if (n == n_ && precision == precision_) return copy_to(backend);
  if (&backend != backend_) return copy_to(backend).converted(n, precision, backend);
  Tissue result(n, precision, backend);
  if (has_scar()) result.scar_ = result.allocate(1);
  with_real(precision_, [&]<class From>(From) {
    with_real(precision,
              [&]<class To>(To) { backend.run(ResampleJob<From, To>{grid<From>(), result.grid<To>()}, {0, 0, n, n}); });
  });
  if (has_scar()) result.count_sides({0, 0, n, n});
  backend.wait();
  return result;
}

void Tissue::count_sides(Area area, Shear shear) {
  with_real(precision_, [&]<class Real>(Real) { backend_->run(CountSidesJob<Real>{grid<Real>(), shear}, area); });
}

void Tissue::paint(const Shape& shape, Paint paint, double value) {
  if (paint == Paint::heal && !has_scar()) return;
  const bool first_scar = paint == Paint::scar && !has_scar();
  if (first_scar) scar_ = allocate(1);
  const Footprint footprint(shape, n_);
  with_real(precision_, [&]<class Real>(Real) {
    backend_->run(PaintJob<Real>{grid<Real>(), paint, static_cast<Real>(value), footprint.cells, footprint.shear},
                  footprint.area);
  });
  if (first_scar) {
    count_sides({0, 0, n_, n_});
  } else if (paint == Paint::scar || paint == Paint::heal) {
    count_sides(footprint.area, footprint.shear);
  }
}

std::size_t Tissue::packed_size(int n, Precision precision, bool scar) {
  return static_cast<std::size_t>(n) * n * (2 * bytes_of(precision) + (scar ? 1 : 0));
}

std::string Tissue::packed() const {
  std::string bytes;
  bytes.reserve(packed_size(n_, precision_, has_scar()));
  with_real(precision_, [&]<class Real>(Real) {
    const Grid<Real> cells = grid<Real>();
    for (const Real* field : {cells.e, cells.r}) {
      for (int y = 0; y < n_; ++y) {
        bytes.append(reinterpret_cast<const char*>(field + cells.index(0, y)), n_ * sizeof(Real));
      }
    }
    if (!has_scar()) return;
    for_each_cell({0, 0, n_, n_}, [&](int x, int y) { bytes += cells.is_scar(cells.index(x, y)) ? '\1' : '\0'; });
  });
  return bytes;
}

void Tissue::unpack(std::string_view bytes, bool scar) {
  scar_ = scar ? allocate(1) : Memory();
  with_real(precision_, [&]<class Real>(Real) {
    const Grid<Real> cells = grid<Real>();
    const char* next = std::to_address(bytes.begin());
    for (Real* field : {cells.e, cells.r}) {
      for (int y = 0; y < n_; ++y, next += n_ * sizeof(Real)) {
        std::memcpy(field + cells.index(0, y), next, n_ * sizeof(Real));
      }
    }
    if (!scar) return;
    for_each_cell({0, 0, n_, n_}, [&](int x, int y) { cells.scar[cells.index(x, y)] = *next++ != 0 ? scar_flag : 0; });
    count_sides({0, 0, n_, n_});
  });
}

}  // namespace rotor::cardiac
