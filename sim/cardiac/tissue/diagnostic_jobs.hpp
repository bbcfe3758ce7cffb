#pragma once

#include <array>
#include <cmath>

#include "sim/cardiac/tissue/cell_jobs.hpp"
#include "sim/cardiac/tissue/readings.hpp"

// Jobs that measure a tissue where it lies, so that only a few numbers travel. See cell_jobs.hpp.
namespace rotor::cardiac {

// What a job may return for each cell, and what comes of all cells.
struct Reduction {
  double sum = 0;
  double max = -HUGE_VAL;

  ROTOR_HOST_DEVICE void add(const Reduction& other) {
    sum += other.sum;
    max = other.max > max ? other.max : max;
  }
};

template <class Real>
struct NormJob {
  Grid<Real> grid;

  ROTOR_HOST_DEVICE Reduction operator()(int x, int y) const {
    const auto i = grid.index(x, y);
    const double e = grid.e[i];
    return grid.scar_code(i) == outside_code ? Reduction{} : Reduction{e * e, e};
  }
};

// The largest E outside scar, or with a sign of -1 the largest -E.
template <class Real>
struct ExtremeJob {
  Grid<Real> grid;
  int sign;

  ROTOR_HOST_DEVICE Reduction operator()(int x, int y) const {
    const auto i = grid.index(x, y);
    const double value = sign * double(grid.e[i]);
    return grid.is_scar(i) || !(fabs(value) < 1e30) ? Reduction{} : Reduction{0, value};
  }
};

template <class Real>
struct ScarAreaJob {
  Grid<Real> grid;

  ROTOR_HOST_DEVICE Reduction operator()(int x, int y) const {
    const auto i = grid.index(x, y);
    return {grid.is_scar(i) && grid.scar_code(i) != outside_code ? 1.0 : 0.0};
  }
};

// The potential at an electrode, the integral of grad E . grad (1 / distance) with its sign turned, on every stride-th
// cell. Differences across the whole stride miss no wave front.
template <class Real>
struct EcgJob {
  Grid<Real> grid;
  int stride;

  ROTOR_HOST_DEVICE Reduction operator()(int column, int row) const {
    const int x = column * stride, y = row * stride;
    const auto here = grid.index(x, y), east = grid.index(x + stride, y), south = grid.index(x, y + stride);
    if (grid.is_scar(here) || grid.is_scar(east) || grid.is_scar(south)) return {};
    const float cell = 1.0F / float(grid.n);
    const float away_x = float(x) * cell - electrode_x, away_y = float(y) * cell - electrode_y;
    const float distance = sqrtf(away_x * away_x + away_y * away_y + electrode_height * electrode_height);
    const float slope = float(grid.e[east] - grid.e[here]) * away_x + float(grid.e[south] - grid.e[here]) * away_y;
    return {slope * float(stride) * cell / (distance * distance * distance)};
  }
};

// E between the cells' centres, or NaN beside scar.
template <class Real>
ROTOR_HOST_DEVICE float potential_at(const Grid<Real>& grid, double share_x, double share_y) {
  const double x = std::min(std::max(share_x * grid.n - 0.5, 0.0), grid.n - 1.0);
  const double y = std::min(std::max(share_y * grid.n - 0.5, 0.0), grid.n - 1.0);
  if (grid.is_scar(grid.index(int(rint(x)), int(rint(y))))) return NAN;
  return ResampleJob<Real, float>{grid, {}}.blend(grid.e, x, y);
}

struct ProbeReading {
  Texel cell;
  Surroundings around;
};

template <class Real>
struct ProbeJob {
  Grid<Real> grid;
  std::array<Point, max_probes> probes;
  ProbeReading* readings;

  ROTOR_HOST_DEVICE int cell(double at) const { return std::min(std::max(int(at * grid.n), 0), grid.n - 1); }

  ROTOR_HOST_DEVICE void operator()(int probe, int /*y*/) const {
    const auto i = grid.index(cell(probes[probe].x), cell(probes[probe].y));
    const double reach = probe_reach;
    const double x = std::min(std::max(probes[probe].x, reach), 1 - reach);
    const double y = std::min(std::max(probes[probe].y, reach), 1 - reach);
    readings[probe] = {{float(grid.e[i]), float(grid.r[i])},
                       {potential_at(grid, x - reach, y), potential_at(grid, x + reach, y),
                        potential_at(grid, x, y - reach), potential_at(grid, x, y + reach)}};
  }
};

template <class Real>
struct LineJob {
  Grid<Real> grid;
  Line line;
  Share<float> share;
  float* values;

  ROTOR_HOST_DEVICE void operator()(int point, int /*y*/) const {
    const double along = (point + 0.5) / line_points;
    values[point] = share(potential_at(grid, line.from.x + along * (line.to.x - line.from.x),
                                       line.from.y + along * (line.to.y - line.from.y)));
  }
};

// Notes when each cell rose through a level of the potential, between two looks at the tissue.
template <class Real>
struct ActivationJob {
  static constexpr Real never = Real(-1e31);

  Grid<Real> grid;
  Real level;
  bool keeps_first;
  Real* before;  // the potential at the last look
  Real* times;
  Real then, now;  // `then` is `never` at the first look

  ROTOR_HOST_DEVICE void operator()(int x, int y) const {
    const auto i = grid.index(x, y);
    const Real old = before[i], present = before[i] = grid.e[i];
    if (then == never) {
      times[i] = never;
    } else if (now > then && old < level && present >= level && !(keeps_first && times[i] != never)) {
      times[i] = then + (now - then) * (level - old) / (present - old);
    }
  }
};

struct TipCounts {
  int tips;
  int non_finite;

  // Returns its number.
  ROTOR_HOST_DEVICE int add_tip() {
#ifdef __CUDA_ARCH__
    return atomicAdd(&tips, 1);
#else
    return tips++;
#endif
  }
};

// Where cells are in their beat: the angle of (E, R), seen from the phase centre.
template <class Real>
struct Phase {
  Phase(const Grid<Real>& grid, const FieldSet& fields)
      : potential(grid.e),
        recovery(grid.r),
        e_share(fields.potential_span),
        r_share(fields.recovery_span),
        centre_e(fields.centre_e),
        centre_r(fields.centre_r) {}

  const Real* potential;
  const Real* recovery;
  Share<Real> e_share, r_share;
  Real centre_e, centre_r;

  ROTOR_HOST_DEVICE Real e(std::ptrdiff_t i) const { return e_share(potential[i]) - centre_e; }
  ROTOR_HOST_DEVICE Real r(std::ptrdiff_t i) const { return r_share(recovery[i]) - centre_r; }

  ROTOR_HOST_DEVICE bool is_finite(std::ptrdiff_t i) const {
    const Real size = e(i) + r(i);
    return size > Real(-1e6) && size < Real(1e6);
  }

  // Only if some of the four are excited, and some are not.
  ROTOR_HOST_DEVICE bool may_wind(std::ptrdiff_t a, std::ptrdiff_t b, std::ptrdiff_t c, std::ptrdiff_t d) const {
    const auto excited = [this](std::ptrdiff_t i) { return int(e(i) >= 0); };
    return (excited(a) + excited(b) + excited(c) + excited(d)) % 4 != 0;
  }

  // +1 or -1 if the way from one cell's state to the other's crosses the ray that rises from the centre.
  ROTOR_HOST_DEVICE int crossing(std::ptrdiff_t from, std::ptrdiff_t to) const {
    const Real e0 = e(from), e1 = e(to);
    if ((e0 < 0) == (e1 < 0)) return 0;
    const Real cross = e0 * r(to) - e1 * r(from);
    if (e0 < 0) return cross < 0 ? 1 : 0;
    return cross > 0 ? -1 : 0;
  }
};

// A tip is a 2 x 2 block of cells around which the phase winds once.
template <class Real>
struct TipJob {
  Grid<Real> grid;
  Phase<Real> phase;
  TipCounts* counts;
  Tip* tips;

  ROTOR_HOST_DEVICE void operator()(int x, int y) const {
    const auto a = grid.index(x, y), b = a + 1, c = b + grid.pitch, d = a + grid.pitch;
    if (!phase.is_finite(a)) counts->non_finite = 1;
    if (x + 1 == grid.n || y + 1 == grid.n || !phase.may_wind(a, b, c, d)) return;
    const int winding = phase.crossing(a, b) + phase.crossing(b, c) + phase.crossing(c, d) + phase.crossing(d, a);
    if (winding == 0 || grid.is_scar(a) || grid.is_scar(b) || grid.is_scar(c) || grid.is_scar(d)) return;
    const int slot = counts->add_tip();
    if (slot < max_listed_tips) tips[slot] = {float(x + 1) / float(grid.n), float(y + 1) / float(grid.n), winding > 0};
  }
};

}  // namespace rotor::cardiac
