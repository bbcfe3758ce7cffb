#pragma once

#include <cstring>
#include <utility>
#include <vector>

#include "sim/cardiac/kernels/cpu_row.hpp"
#include "sim/cardiac/tissue/backend.hpp"
#include "sim/cardiac/tissue/cell_jobs.hpp"

namespace rotor::cardiac {

// The cpu kernel. A thread streams down a strip of the tissue, and each row passes
// through a pipeline of time levels that fits in the core's cache: one trip to memory
// pays for `depth` steps. The strip's outermost cells have no neighbours and go wrong,
// one more with each step; a halo, mirrored at the tissue's edges, pays for that.
template <class Real>
class StripPipeline {
 public:
  StripPipeline(const Fields<Real>& f, Area area, int depth, Memory& scratch)
      : f_(f),
        area_(area),
        depth_(depth),
        cells_(round_up(area.right - area.left + 2 * depth, granule)),
        row_stride_(
            cells_ +
            3 * granule) {  // the row kernel looks one cell back and two vectors ahead
    const std::size_t rows = 5 * depth + 5;
    unused_ = scratch.reserve<Real>(host_backend(), rows * row_stride_) + granule;
  }

  void run(const Coefficients<Real>& c) {
    const RowKernel<Real> step = best_row_kernel(Real{});
    // A level keeps two rows. When the row below them arrives, it passes the middle one
    // on, a step older.
    std::vector<Real*> north(depth_);
    std::vector<Row> centre(depth_);
    for (int level = 0; level < depth_; ++level)
      north[level] = take_row(), centre[level] = take_rows();
    Row row = take_rows();

    for (int y = area_.top - depth_; y < area_.bottom + depth_; ++y) {
      load(y, c, row);
      // Each level needs two rows before it has a result.
      const int filled = (y - area_.top + depth_) / 2;
      for (int level = 0; level < depth_; ++level) {
        Row& middle = centre[level];
        if (f_.n > max_cached_grid) prefetch(y + 1, level);
        if (level < filled) {
          step(c, {north[level], middle.e, row.e, middle.r, middle.minus_sides,
                   middle.near_scar ? middle.alphas : nullptr, cells_});
        }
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

  // Calls copy(first cell of the buffer, first column, count) for runs that cover the
  // strip and its halo.
  template <class Copy>
  void for_each_run(Copy copy) const {
    const int origin = area_.left - depth_, end = area_.right + depth_;
    const int first = std::max(origin, 0), last = std::min(end, f_.n);
    copy(first - origin, first, last - first);
    for (int x = origin; x < first; ++x) copy(x - origin, f_.mirror(x), 1);
    for (int x = last; x < end; ++x) copy(x - origin, f_.mirror(x), 1);
  }

  void load(int y, const Coefficients<Real>& c, Row& row) const {
    const std::ptrdiff_t start = f_.index(0, f_.mirror(y));
    for_each_run([&](int to, int x, int count) {
      std::memcpy(row.e + to, f_.e + start + x, count * sizeof(Real));
      std::memcpy(row.r + to, f_.r + start + x, count * sizeof(Real));
    });
    if (f_.scar == nullptr) return;

    const ScarCode* const codes = f_.scar + start;
    ScarCode unusual = 0;
    for_each_run([&](int, int x, int count) {
      for (int i = 0; i < count; ++i) unusual |= codes[x + i] ^ all_sides_open;
    });
    row.near_scar = unusual != 0;
    if (!row.near_scar) return;
    for_each_run([codes, alpha = c.alpha, sides = row.minus_sides, alphas = row.alphas](
                     int to, int x, int count) {
      for (int i = 0; i < count; ++i) {
        sides[to + i] = -Real(codes[x + i]);
        alphas[to + i] = codes[x + i] >= scar_flag ? 0 : alpha;
      }
    });
  }

  // Rows of a strip lie too far apart for the hardware to foresee. Each level asks for
  // its share of the next ones.
  void prefetch(int y, int level) const {
    const std::ptrdiff_t in = f_.index(std::max(area_.left - depth_, 0), f_.mirror(y));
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
    const std::size_t bytes = (area_.right - area_.left) * sizeof(Real);
    std::memcpy(f_.e_next + f_.index(area_.left, y), row.e + depth_, bytes);
    std::memcpy(f_.r_next + f_.index(area_.left, y), row.r + depth_, bytes);
  }

  Fields<Real> f_;
  Area area_;
  int depth_;
  int cells_;
  int row_stride_;
  Real* unused_;
};

}  // namespace rotor::cardiac
