#pragma once

#include "sim/cardiac/tissue/grid.hpp"

using rotor::cardiac::all_sides_open, rotor::cardiac::scar_flag,
    rotor::cardiac::ScarCode;

// v1 to v4t know nothing of scars. After each of their steps, this takes the step again
// for the scar and the cells beside it, from E_prev and a copy of their R. Here the
// cells are 0 to n - 1.

// A thread looks at four cells' codes in one load.
template <class Action>
__device__ void for_cells_near_scar(const ScarCode* scar, int n, int pitch,
                                    Action action) {
  int left = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (left >= n || y >= n) return;
  unsigned codes = *(const unsigned*)(scar + (size_t)y * pitch + left);
  if (codes == all_sides_open * 0x01010101U) return;
  for (int x = left; x < left + 4 && x < n; ++x, codes >>= 8) {
    if (ScarCode(codes) != all_sides_open) action(x, y, ScarCode(codes));
  }
}

template <class Real>
__global__ void copy_near_scar(Real* R_prev, const Real* R, const ScarCode* scar, int n,
                               int pitch) {
  for_cells_near_scar(scar, n, pitch, [&](int x, int y, ScarCode /*code*/) {
    size_t c = (size_t)y * pitch + x;
    R_prev[c] = R[c];
  });
}

template <class Real>
__global__ void solve_near_scar(Real* E, const Real* E_prev, Real* R, Real* R_prev,
                                const ScarCode* scar, int n, int pitch, Real alpha,
                                Real dt, Real kk, Real a, Real b, Real epsilon, Real M1,
                                Real M2) {
  for_cells_near_scar(scar, n, pitch, [&](int x, int y, ScarCode healthy_sides) {
    size_t c = (size_t)y * pitch + x;
    Real e = 0, r = 0;
    if (healthy_sides < scar_flag) {
      int west = x > 0 ? -1 : 1, north = y > 0 ? -pitch : pitch;
      int east = x < n - 1 ? 1 : -1, south = y < n - 1 ? pitch : -pitch;
      e = E_prev[c], r = R_prev[c];
      e = e + alpha * (E_prev[c + east] + E_prev[c + west] + E_prev[c + north] +
                       E_prev[c + south] - healthy_sides * e);
      e = e - dt * (kk * e * (e - a) * (e - 1) + e * r);
      r = r + dt * (epsilon + M1 * r / (e + M2)) * (-r - kk * e * (e - b - 1));
    }
    E[c] = e;
    R[c] = R_prev[c] = r;
  });
}

template <class Real>
void prepare_scars(Real* R_prev, Real* R, ScarCode* scar, int n, int pitch) {
  dim3 block(32, 8), grid((n + 127) / 128, (n + 7) / 8);
  copy_near_scar<<<grid, block>>>(R_prev, R, scar, n, pitch);
}

template <class Real>
void correct_scars(Real* E, Real* E_prev, Real* R, Real* R_prev, ScarCode* scar, int n,
                   int pitch, Real alpha, Real dt, Real kk, Real a, Real b,
                   Real epsilon, Real M1, Real M2) {
  dim3 block(32, 8), grid((n + 127) / 128, (n + 7) / 8);
  solve_near_scar<<<grid, block>>>(E, E_prev, R, R_prev, scar, n, pitch, alpha, dt, kk,
                                   a, b, epsilon, M1, M2);
}
