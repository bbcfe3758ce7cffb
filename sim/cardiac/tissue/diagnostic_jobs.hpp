#pragma once

#include <array>
#include <cmath>

#include "sim/cardiac/tissue/grid.hpp"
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
    const double e = grid.e[grid.index(x, y)];
    return {e * e, e};
  }
};

template <class Real>
struct ScarAreaJob {
  Grid<Real> grid;

  ROTOR_HOST_DEVICE Reduction operator()(int x, int y) const { return {grid.is_scar(grid.index(x, y)) ? 1.0 : 0.0}; }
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

template <class Real>
struct ProbeJob {
  Grid<Real> grid;
  std::array<std::ptrdiff_t, max_probes> cells;
  Texel* values;

  ROTOR_HOST_DEVICE void operator()(int probe, int /*y*/) const {
    values[probe] = {float(grid.e[cells[probe]]), float(grid.r[cells[probe]])};
  }
};

struct TipCounts {
  int tips;
  int non_finite;
};

// A tip is a 2 x 2 block of cells around which the angle of (E, R), seen from the phase centre, winds once.
template <class Real>
struct TipJob {
  Grid<Real> grid;
  TipCounts* counts;
  Tip* tips;

  // +1 or -1 if the way from one cell's state to the other's crosses the ray that rises from the centre.
  ROTOR_HOST_DEVICE int crossing(std::ptrdiff_t from, std::ptrdiff_t to) const {
    const Real e0 = grid.e[from] - Real(phase_centre_e), e1 = grid.e[to] - Real(phase_centre_e);
    if ((e0 < 0) == (e1 < 0)) return 0;
    const Real cross = e0 * (grid.r[to] - Real(phase_centre_r)) - e1 * (grid.r[from] - Real(phase_centre_r));
    if (e0 < 0) return cross < 0 ? 1 : 0;
    return cross > 0 ? -1 : 0;
  }

  ROTOR_HOST_DEVICE void operator()(int x, int y) const {
    const auto a = grid.index(x, y), b = a + 1, c = b + grid.pitch, d = a + grid.pitch;
    const Real size = grid.e[a] + grid.r[a];
    if (!(size > Real(-1e6) && size < Real(1e6))) counts->non_finite = 1;
    if (x + 1 == grid.n || y + 1 == grid.n) return;
    const auto excited = [this](std::ptrdiff_t i) { return int(grid.e[i] >= Real(phase_centre_e)); };
    if ((excited(a) + excited(b) + excited(c) + excited(d)) % 4 == 0) return;
    const int winding = crossing(a, b) + crossing(b, c) + crossing(c, d) + crossing(d, a);
    if (winding == 0 || grid.is_scar(a) || grid.is_scar(b) || grid.is_scar(c) || grid.is_scar(d)) return;
#ifdef __CUDA_ARCH__
    const int slot = atomicAdd(&counts->tips, 1);
#else
    const int slot = counts->tips++;
#endif
    if (slot < max_listed_tips) tips[slot] = {float(x + 1) / float(grid.n), float(y + 1) / float(grid.n), winding > 0};
  }
};

}  // namespace rotor::cardiac
