#pragma once

#include <cmath>

#include "sim/cardiac/model/field_set.hpp"
#include "sim/cardiac/model/shape.hpp"
#include "sim/cardiac/tissue/grid.hpp"

// Everything done to a tissue besides stepping it. Each job is called for every (x, y) of some area, by a loop on the
// host or a thread on the GPU.
namespace rotor::cardiac {

struct Area {
  int left, top, right, bottom;  // right and bottom are excluded
};

// On the host. The job is taken by value so that the compiler knows its own stores cannot change it.
template <class Job>
void for_each_cell(Area area, const Job job) {
  for (int y = area.top; y < area.bottom; ++y) {
    for (int x = area.left; x < area.right; ++x) job(x, y);
  }
}

// Slides each row of an area sideways.
struct Shear {
  double offset = 0;
  double slope = 0;

  // Returns false if that takes the cell off the grid.
  ROTOR_HOST_DEVICE bool move(int& x, int y, int n) const {
    x += int(floor(offset + slope * y));
    return x >= 0 && x < n;
  }
};

enum class Paint { set_e, set_r, scar, heal, set_e_in_scar };

template <class Real>
ROTOR_HOST_DEVICE void paint_cell(const Grid<Real>& grid, std::ptrdiff_t i, Paint paint, Real value) {
  if (paint == Paint::heal) grid.scar[i] &= scar_flag - 1;
  if (paint == Paint::set_e_in_scar && grid.is_scar(i)) grid.e[i] = value;
  if (grid.is_scar(i)) return;
  if (paint == Paint::set_e) grid.e[i] = value;
  if (paint == Paint::set_r) grid.r[i] = value;
  if (paint == Paint::scar) {
    grid.scar[i] |= scar_flag;
    grid.e[i] = grid.r[i] = 0;
  }
}

template <class Real>
struct PaintJob {
  Grid<Real> grid;
  Paint paint;
  Real value;
  Shape cells;  // in cells, with centres at halves
  Shear shear;

  ROTOR_HOST_DEVICE bool covers(double x, double y) const {
    if (cells.radius == 0) return x >= cells.from.x && x < cells.to.x && y >= cells.from.y && y < cells.to.y;
    const double line_x = cells.to.x - cells.from.x, line_y = cells.to.y - cells.from.y;
    x -= cells.from.x;
    y -= cells.from.y;
    const double along = (x * line_x + y * line_y) / std::max(line_x * line_x + line_y * line_y, 1e-9);
    const double share = std::min(std::max(along, 0.0), 1.0);
    x -= share * line_x;
    y -= share * line_y;
    return x * x + y * y <= cells.radius * cells.radius;
  }

  ROTOR_HOST_DEVICE void operator()(int x, int y) const {
    if (shear.move(x, y, grid.n) && covers(x + 0.5, y + 0.5)) paint_cell(grid, grid.index(x, y), paint, value);
  }
};

template <class Real>
struct CountSidesJob {
  Grid<Real> grid;
  Shear shear;

  ROTOR_HOST_DEVICE int healthy(int x, int y) const { return grid.is_scar(grid.index(x, y)) ? 0 : 1; }
  ROTOR_HOST_DEVICE void operator()(int x, int y) const {
    if (!shear.move(x, y, grid.n)) return;
    ScarCode& code = grid.scar[grid.index(x, y)];
    code = (code & scar_flag) + healthy(grid.before(x), y) + healthy(grid.after(x), y) + healthy(x, grid.before(y)) +
           healthy(x, grid.after(y));
  }
};

// Bilinear, and an exact copy between grids of one size.
template <class From, class To>
struct ResampleJob {
  Grid<From> from;
  Grid<To> to;

  ROTOR_HOST_DEVICE double source(int i) const {
    return std::min(std::max((i + 0.5) * from.n / to.n - 0.5, 0.0), from.n - 1.0);
  }

  ROTOR_HOST_DEVICE To blend(const From* field, double x, double y) const {
    const int left = int(x), top = int(y), right = from.after(left), bottom = from.after(top);
    // Scar's zeros would put false tips on its rim.
    if (from.is_scar(from.index(left, top)) || from.is_scar(from.index(right, top)) ||
        from.is_scar(from.index(left, bottom)) || from.is_scar(from.index(right, bottom))) {
      return To(field[from.index(int(rint(x)), int(rint(y)))]);
    }
    const auto mix = [](double a, double b, double share) { return a + share * (b - a); };
    return To(mix(mix(field[from.index(left, top)], field[from.index(right, top)], x - left),
                  mix(field[from.index(left, bottom)], field[from.index(right, bottom)], x - left), y - top));
  }

  ROTOR_HOST_DEVICE void operator()(int x, int y) const {
    const double from_x = source(x), from_y = source(y);
    const auto i = to.index(x, y);
    if (from.is_scar(from.index(int(rint(from_x)), int(rint(from_y))))) {
      to.scar[i] = scar_flag;
      return;
    }
    to.e[i] = blend(from.e, from_x, from_y);
    to.r[i] = blend(from.r, from_x, from_y);
  }
};

// Span::share_of, for jobs.
template <class Real>
struct Share {
  Share() = default;
  explicit Share(Span span) : from(Real(span.from)), factor(Real(1 / span.width())) {}

  ROTOR_HOST_DEVICE Real operator()(Real value) const { return (value - from) * factor; }

  Real from = 0;
  Real factor = 1;
};

// Each texel is the mean of stride x stride cells. They go to the surface if there is one.
template <class Real>
struct DrawJob {
  Grid<Real> grid;
  int stride;
  int side;
  Texel* texels;
  Surface surface;
  Share<Real> e_share, r_share;

  ROTOR_HOST_DEVICE Texel cell(int x, int y) const {
    const auto i = grid.index(std::min(x, grid.n - 1), std::min(y, grid.n - 1));
    if (grid.is_scar(i)) return {0, scar_texel_r};
    return {float(e_share(grid.e[i])), std::max(float(r_share(grid.r[i])), scar_texel_r / 20)};
  }

  ROTOR_HOST_DEVICE Texel mean(int x, int y) const {
    Texel sum{0, 0};
    for (int row = y * stride; row < (y + 1) * stride; ++row) {
      for (int column = x * stride; column < (x + 1) * stride; ++column) {
        const Texel one = cell(column, row);
        sum = {sum.e + one.e, sum.r + one.r};
      }
    }
    return {sum.e / float(stride * stride), sum.r / float(stride * stride)};
  }

  ROTOR_HOST_DEVICE void operator()(int x, int y) const {
    const Texel texel = stride == 1 ? cell(x, y) : mean(x, y);
#ifdef __CUDA_ARCH__
    if (surface != 0) return surf2Dwrite(make_float2(texel.e, texel.r), surface, x * int(sizeof texel), y);
#endif
    texels[static_cast<std::ptrdiff_t>(y) * side + x] = texel;
  }
};

}  // namespace rotor::cardiac
