#include "sim/cardiac/kernels/mirror_edges.cuh"

// v2: one fused kernel. Its stages still hand on their results through global memory.
template <class Real>
__global__ void solve(Real* E, const Real* E_prev, Real* R, int n, int pitch,
                      bool ghosts, Real alpha, Real dt, Real kk, Real a, Real b,
                      Real epsilon, Real M1, Real M2) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
  int j = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (i > n || j > n) return;
  size_t c = (size_t)j * pitch + i;
  // Unless a launch has filled the ghost cells, an edge reads its mirror image.
  int west = i > 1 || ghosts ? -1 : 1;
  int east = i < n || ghosts ? 1 : -1;
  int north = j > 1 || ghosts ? -pitch : pitch;
  int south = j < n || ghosts ? pitch : -pitch;

  E[c] = E_prev[c] + alpha * (E_prev[c + east] + E_prev[c + west] + E_prev[c + north] +
                              E_prev[c + south] - 4 * E_prev[c]);
  E[c] = E[c] - dt * (kk * E[c] * (E[c] - a) * (E[c] - 1) + E[c] * R[c]);
  R[c] = R[c] + dt * (epsilon + M1 * R[c] / (E[c] + M2)) *
                    (-R[c] - kk * E[c] * (E[c] - b - 1));
}

template <class Real>
void step(Real* E, Real* E_prev, Real* R, int n, int pitch, bool ghosts, Real alpha,
          Real dt, Real kk, Real a, Real b, Real epsilon, Real M1, Real M2,
          dim3 block) {
  dim3 grid((n + block.x - 1) / block.x, (n + block.y - 1) / block.y);
  if (ghosts) mirror_edges<<<(n + 255) / 256, 256>>>(E_prev, n, pitch);
  solve<<<grid, block>>>(E, E_prev, R, n, pitch, ghosts, alpha, dt, kk, a, b, epsilon,
                         M1, M2);
}
