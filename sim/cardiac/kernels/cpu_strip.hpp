#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "sim/cardiac/kernels/cpu_row.hpp"
#include "sim/cardiac/tissue/backend.hpp"
#include "sim/cardiac/tissue/cell_jobs.hpp"

namespace rotor::cardiac {

// The cpu kernel. A thread streams down a strip of the tissue, and each row passes
// through a pipeline of time levels that fits in the core's cache: one trip to memory
// pays for `depth` steps. The strip's outermost cells have no neighbours and go wrong,
// one more with each step, which a halo pays for. The tissue's own edges need none.
template <class Real>
class StripPipeline {
 public:
  StripPipeline(const Fields<Real>& f, Area area, int depth, Memory& scratch)
      : f_(f),
        area_(area),
        depth_(depth),
        left_(std::max(area.left - depth, 0)),
        cells_(std::min(area.right + depth, f.n) - left_),
        // The row kernel looks one cell back and two vectors ahead.
        row_stride_(round_up(cells_, granule) + 3 * granule) {
    const std::size_t rows = 5 * depth + 5;
    unused_ = scratch.reserve<Real>(host_backend(), rows * row_stride_) + granule;
  }

  void run(const Coefficients<Real>& c) {
    // A level keeps two rows. When the row below them arrives, it passes the middle one
    // on, a step older.
    std::vector<Real*> north(depth_);
    std::vector<Row> centre(depth_);
    for (int level = 0; level < depth_; ++level)
      north[level] = take_row(), centre[level] = take_rows();
    Row row = take_rows();

    for (int y = std::max(area_.top - depth_, 0); y < area_.bottom + depth_; ++y) {
      if (y < f_.n) load(y, c, row);
      for (int level = 0; level < depth_; ++level) {
        Row& middle = centre[level];
        if (f_.n > max_cached_grid) prefetch(y + 1, level);
        const int middle_y = y - level - 1, steps_left = depth_ - level - 1;
        if (middle_y >= std::max(area_.top - steps_left, 0) && middle_y < f_.n)
          step(c, middle_y, north[level], middle, row.e);
        std::swap(north[level], middle.e);
        std::swap(middle, row);
      }
      if (y - depth_ >= area_.top) store(y - depth_, row);
    }
  }

 private:
  static constexpr int granule = row_granule_bytes / sizeof(Real);
  static constexpr int max_cached_grid = 700;

  struct Row {
    Real *e, *r, *minus_sides, *alphas;
    bool near_scar;
  };

  Real* take_row() { return std::exchange(unused_, unused_ + row_stride_); }
  Row take_rows() {
    const bool scar = f_.scar != nullptr;
    return {take_row(), take_row(), scar ? take_row() : nullptr,
            scar ? take_row() : nullptr, false};
  }

  void mirror_ends(Real* e) const { e[-1] = e[1], e[cells_] = e[cells_ - 2]; }

  // Leaves the row's new E in north.
  void step(const Coefficients<Real>& c, int y, Real* north, const Row& row,
            const Real* south) const {
    if (y == 0) std::copy_n(south, cells_, north);
    if (y == f_.n - 1) south = north;
    step_row_(c, {north, row.e, south, row.r, row.minus_sides,
                  row.near_scar ? row.alphas : nullptr, cells_});
    mirror_ends(north);
  }

  void load(int y, const Coefficients<Real>& c, Row& row) const {
    const std::ptrdiff_t start = f_.index(left_, y);
    std::copy_n(f_.e + start, cells_, row.e);
    std::copy_n(f_.r + start, cells_, row.r);
    mirror_ends(row.e);
    if (f_.scar == nullptr) return;

    const std::span<const ScarCode> codes(f_.scar + start, cells_);
    ScarCode unusual = 0;
    for (const ScarCode code : codes) unusual |= code ^ all_sides_open;
    row.near_scar = unusual != 0;
    if (!row.near_scar) return;
    std::ranges::transform(codes, row.minus_sides,
                           [](ScarCode code) { return -Real(code); });
    std::ranges::transform(codes, row.alphas, [alpha = c.alpha](ScarCode code) {
      return code >= scar_flag ? 0 : alpha;
    });
  }

  // Rows of a strip lie too far apart for the hardware to foresee. Each level asks for
  // its share of the next ones.
  void prefetch(int y, int level) const {
    const std::ptrdiff_t in = f_.index(left_, std::min(y, f_.n - 1));
    const std::ptrdiff_t out =
        f_.index(area_.left, std::max(y - 1 - depth_, area_.top));
    for (int x = level * granule; x <= cells_; x += depth_ * granule) {
      __builtin_prefetch(f_.e + in + x, 0, 2);
      __builtin_prefetch(f_.r + in + x, 0, 2);
      __builtin_prefetch(f_.e_next + out + x, 0, 2);
      __builtin_prefetch(f_.r_next + out + x, 0, 2);
    }
  }

  void store(int y, const Row& row) const {
    const int halo = area_.left - left_, width = area_.right - area_.left;
    std::copy_n(row.e + halo, width, f_.e_next + f_.index(area_.left, y));
    std::copy_n(row.r + halo, width, f_.r_next + f_.index(area_.left, y));
  }

  RowKernel<Real> step_row_ = best_row_kernel(Real{});
  Fields<Real> f_;
  Area area_;
  int depth_;
  int left_;  // of the halo
  int cells_;
  int row_stride_;
  Real* unused_;
};

}  // namespace rotor::cardiac
