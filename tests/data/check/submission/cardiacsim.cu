/* A submission with all that comes with one: headers, host code and kernels that are no version.
   __global__ void inAComment(double* E) {} */
#include <stdio.h>
#include <utility>

#include "own.h"

__global__ void fused(double*, double*, double*, MODEL);

__global__ void initialise(double* E, double* E_prev, double* R, int n, int m) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1, j = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (i <= n && j <= m) E[AT(j, i)] = 0, E_prev[AT(j, i)] = i > n / 2, R[AT(j, i)] = j > m / 2;
}

__global__ void sumOfSquares(const double* E, double* result, int n, int m) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1, j = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (i <= n && j <= m) atomicAdd(result, E[AT(j, i)] * E[AT(j, i)]);
}

__global__ void copyColumns(double* Eprev, const int n) {
  int j = blockIdx.x * blockDim.x + threadIdx.x + 1;
  Eprev[AT(j, 0)] = Eprev[AT(j, 2)];
  Eprev[AT(j, n + 1)] = Eprev[AT(j, n - 1)];
}

__global__ void copyRows(double* data, const int n, const int m) {
  int i = threadIdx.x + 1;
  data[AT(0, i)] = data[AT(2, i)];
  data[AT(m + 1, i)] = data[AT(m - 1, i)];
}

__global__ void mirror(double* E, int n, int m) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1, j = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (i > n || j > m) return;
  if (i == 1) E[AT(j, 0)] = E[AT(j, 2)];
  if (i == n) E[AT(j, n + 1)] = E[AT(j, n - 1)];
  if (j == 1) E[AT(0, i)] = E[AT(2, i)];
  if (j == m) E[AT(m + 1, i)] = E[AT(m - 1, i)];
}

__device__ double stencil(const double* e, int j, int i, int n, double alpha) {
  return e[AT(j, i)] + alpha * (e[AT(j, i + 1)] + e[AT(j, i - 1)] - 4 * e[AT(j, i)] + e[AT(j + 1, i)] + e[AT(j - 1, i)]);
}

__global__ void solveR(double* E, double* E_prev, double* R, MODEL) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1, j = blockIdx.y * blockDim.y + threadIdx.y + 1, c = AT(j, i);
  if (i <= n && j <= m) R[c] += dt * (epsilon + M1 * R[c] / (E[c] + M2)) * (-R[c] - kk * E[c] * (E[c] - b - 1));
}

__global__ void solvePDE(double* E, double* E_prev, double* R, MODEL) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1, j = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (i <= n && j <= m) E[AT(j, i)] = stencil(E_prev, j, i, n, alpha);
}

__global__ void solveE(double* E, double* E_prev, double* R, MODEL) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1, j = blockIdx.y * blockDim.y + threadIdx.y + 1, c = AT(j, i);
  if (i <= n && j <= m) E[c] -= dt * (kk * E[c] * (E[c] - a) * (E[c] - 1) + E[c] * R[c]);
}

__global__ void fused(double* E, double* E_prev, double* R, MODEL) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1, j = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (i > n || j > m) return;
  E[AT(j, i)] = stencil(E_prev, j, i, n, alpha);
  react(E, R, AT(j, i), E[AT(j, i)], alpha, n, m, kk, dt, a, epsilon, M1, M2, b);
}

#include "third.cuh"

__global__ void tiled(double* E, double* E_prev, double* R, MODEL) {
  __shared__ double tile[BLOCK][BLOCK];
  int x = threadIdx.x + 1, y = threadIdx.y + 1, i = blockIdx.x * blockDim.x + x, j = blockIdx.y * blockDim.y + y;
  if (i > n || j > m) return;
  tile[y][x] = E_prev[AT(j, i)];
  if (x == 1) tile[y][0] = E_prev[AT(j, i - 1)];
  if (y == 1) tile[0][x] = E_prev[AT(j - 1, i)];
  if (x == blockDim.x || i == n) tile[y][x + 1] = E_prev[AT(j, i + 1)];
  if (y == blockDim.y || j == m) tile[y + 1][x] = E_prev[AT(j + 1, i)];
  cooperative_groups::this_thread_block().sync();
  double e = tile[y][x] + alpha * (tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x] - 4 * tile[y][x]);
  react(E, R, AT(j, i), e, alpha, n, m, kk, dt, a, epsilon, M1, M2, b);
}

__global__ void allSteps(double* E, double* E_prev, double* R, MODEL, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1, j = blockIdx.y * blockDim.y + threadIdx.y + 1;
  for (; steps > 0; steps--) {
    if (i <= n && j <= m) react(E, R, AT(j, i), stencil(E_prev, j, i, n, alpha), alpha, n, m, kk, dt, a, epsilon, M1, M2, b);
    cooperative_groups::this_grid().sync();
  }
}

void simulate(int version, int bx, int by, double* E, double* E_prev, double* R, MODEL) {
  dim3 threads(bx, by), blocks((n + bx - 1) / bx, (m + by - 1) / by);
  const dim3 tileThreads(BLOCK, BLOCK), tiles((n + BLOCK - 1) / BLOCK, (m + BLOCK - 1) / BLOCK);
#define ALL E, E_prev, R, alpha, n, m, kk, dt, a, epsilon, M1, M2, b
  if (version == 1) {
    copyColumns<<<1, m>>>(E_prev, n);
    copyRows << <1, n >> >(E_prev, n, m);
    solvePDE<<<blocks, threads>>>(ALL);
    solveE<<<blocks, threads>>>(ALL);
    solveR<<<blocks, threads>>>(ALL);
    return;
  }
  mirror<<<blocks, threads>>>(E_prev, n, m);
  if (version == 2) fused<<<blocks, threads>>>(ALL);
  if (version == 3) inHeader<<<blocks, threads>>>(ALL);
  if (version == 4) tiled<<<tiles, tileThreads>>>(ALL);
  printf("Done: \"%d\" // no comment\n", version);
}
