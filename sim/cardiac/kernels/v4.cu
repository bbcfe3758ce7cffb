#include "sim/cardiac/kernels/mirror_edges.cuh"

// v4: the block's tile of E, with a halo of one cell, in shared memory.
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

  extern __shared__ double shared[];
  Real* tile = (Real*)shared;
  int w = blockDim.x + 2, t = (threadIdx.y + 1) * w + threadIdx.x + 1;
  Real e = E_prev[c], r = R[c];
  // Threads on the rim fetch the halo. The tissue's edge may cut a tile short.
  if (threadIdx.x == 0) tile[t - 1] = E_prev[c + west];
  if (threadIdx.x == blockDim.x - 1 || i == n) tile[t + 1] = E_prev[c + east];
  if (threadIdx.y == 0) tile[t - w] = E_prev[c + north];
  if (threadIdx.y == blockDim.y - 1 || j == n) tile[t + w] = E_prev[c + south];
  tile[t] = e;
  __syncthreads();  // threads that have returned are not waited for

  e = e + alpha * (tile[t + 1] + tile[t - 1] + tile[t - w] + tile[t + w] - 4 * e);
  e = e - dt * (kk * e * (e - a) * (e - 1) + e * r);
  r = r + dt * (epsilon + M1 * r / (e + M2)) * (-r - kk * e * (e - b - 1));
  E[c] = e;
  R[c] = r;
}

template <class Real>
void step(Real* E, Real* E_prev, Real* R, int n, int pitch, bool ghosts, Real alpha,
          Real dt, Real kk, Real a, Real b, Real epsilon, Real M1, Real M2,
          dim3 block) {
  dim3 grid((n + block.x - 1) / block.x, (n + block.y - 1) / block.y);
  if (ghosts) mirror_edges<<<(n + 255) / 256, 256>>>(E_prev, n, pitch);
  size_t bytes = sizeof(Real) * (block.x + 2) * (block.y + 2);
  solve<<<grid, block, bytes>>>(E, E_prev, R, n, pitch, ghosts, alpha, dt, kk, a, b,
                                epsilon, M1, M2);
}
