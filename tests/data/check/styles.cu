// Right kernels in many styles. None has a kernel for its ghost cells beside it.
#include <assert.h>

#define PARAMETERS double* E, double* E_prev, double* R, int n, int m, double alpha, double dt, double kk, \
    double a, double b, double epsilon, double M1, double M2
#define PLACE int i = blockIdx.x * blockDim.x + threadIdx.x + 1, j = blockIdx.y * blockDim.y + threadIdx.y + 1, \
    w = n + 2, c = j * w + i
#define REACT { auto r = R[c]; e -= dt * (kk * e * (e - a) * (e - 1) + e * r); E[c] = e; \
    R[c] = r + dt * (epsilon + M1 * r / (e + M2)) * (-r - kk * e * (e - b - 1)); }
#define DIFFUSED (E_prev[c] + alpha * (E_prev[c - 1] + E_prev[c + 1] + E_prev[c - w] + E_prev[c + w] - 4 * E_prev[c]))
#define FROM_TILE (tile[y][x] + alpha * (tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x] - 4 * tile[y][x]))
#define LOAD_TILE(width, height) tile[y][x] = E_prev[c]; \
    if (x == 1) tile[y][0] = E_prev[c - 1]; \
    if (y == 1) tile[0][x] = E_prev[c - w]; \
    if (x == width || i == n) tile[y][x + 1] = E_prev[c + 1]; \
    if (y == height || j == m) tile[y + 1][x] = E_prev[c + w];

typedef float* field;
__global__ void single(const float M2, float M1, field d_R, const float* __restrict__ d_Eprev, float d_E[], float alpha,
                       const unsigned N, float dt, float kk, float a, float b, float eps, int bx, int by, double unused) {
  int i = blockIdx.x * bx + threadIdx.x + 1, j = blockIdx.y * by + threadIdx.y + 1, w = N + 2, c = j * w + i;
  if (i > N || j > N) return;
  const float* E_prev = d_Eprev;
  float *E = d_E, *R = d_R, epsilon = eps, e = DIFFUSED;
  REACT
}

__global__ void every_block_mirrors(PARAMETERS) {
  PLACE;
  if (threadIdx.x == 0 && j <= m) E_prev[j * w] = E_prev[j * w + 2], E_prev[j * w + n + 1] = E_prev[j * w + n - 1];
  if (threadIdx.y == 0 && i <= n) E_prev[i] = E_prev[2 * w + i], E_prev[(m + 1) * w + i] = E_prev[(m - 1) * w + i];
  __syncthreads();
  if (i > n || j > m) return;
  double e = DIFFUSED;
  REACT
}

__global__ void mirrors_ahead(PARAMETERS) {
  PLACE;
  if (i > n || j > m) return;
  double e = DIFFUSED;
  REACT
  if (i == 2) E[c - 2] = e;
  if (i == n - 1) E[c + 2] = e;
  if (j == 2) E[c - 2 * w] = e;
  if (j == m - 1) E[c + 2 * w] = e;
}

__global__ void counts_from_the_ghosts(PARAMETERS) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y, w = n + 2, c = j * w + i;
  if (i < 1 || j < 1 || i > n || j > m) return;
  double e = DIFFUSED;
  REACT
}

__global__ void transposed(PARAMETERS) {
  int j = blockIdx.x * blockDim.x + threadIdx.x + 1, i = blockIdx.y * blockDim.y + threadIdx.y + 1, w = n + 2, c = j * w + i;
  if (i > n || j > m) return;
  double e = DIFFUSED;
  REACT
}

__global__ void flat(PARAMETERS) {
  int k = blockIdx.x * blockDim.x + threadIdx.x, w = n + 2, c = (k / n + 1) * w + k % n + 1;
  if (k >= n * m) return;
  double e = DIFFUSED;
  REACT
}

__global__ void a_block_for_each_row(PARAMETERS) {
  int w = n + 2, c = (blockIdx.x + 1) * w + threadIdx.x + 1;
  double e = DIFFUSED;
  REACT
}

__global__ void strides_over_the_grid(PARAMETERS) {
  int w = n + 2;
  for (int j = blockIdx.y * blockDim.y + threadIdx.y + 1; j <= m; j += gridDim.y * blockDim.y) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x + 1; i <= n; i += gridDim.x * blockDim.x) {
      int c = j * w + i;
      double e = DIFFUSED;
      REACT
    }
  }
}

__global__ void clamped(PARAMETERS) {
  PLACE;
  c = min(j, m) * w + min(i, n);
  double e = DIFFUSED, r = ((volatile double*)R)[c];
  if (i > n || j > m) return;
  e -= dt * (kk * e * (e - a) * (e - 1) + e * r);
  E[c] = e;
  R[c] = r + dt * (epsilon + M1 * r / (e + M2)) * (-r - kk * e * (e - b - 1));
}

__global__ void float_temporaries(PARAMETERS) {
  PLACE;
  if (i > n || j > m) return;
  float e = DIFFUSED;
  REACT
}

__global__ void built_in_constants(double* E, double* E_prev, double* R, int n, double alpha, double dt) {
  const double kk = 8, a = 0.1, b = 0.1, epsilon = 0.01, M1 = 0.07, M2 = 0.3;
  PLACE;
  if (i > n || j > n) return;
  double e = DIFFUSED;
  REACT
}

__constant__ double c_alpha, c_dt, c_kk, c_a, c_b, c_epsilon, c_M1, c_M2;
__global__ void constant_memory(double* E, double* E_prev, double* R, size_t n, size_t m) {
  const double alpha = c_alpha, dt = c_dt, kk = c_kk, a = c_a, b = c_b, epsilon = c_epsilon, M1 = c_M1, M2 = c_M2;
  PLACE;
  if (i > n || j > m) return;
  double e = DIFFUSED;
  REACT
}

template <class Real>
__global__ void never_launched(Real* E, Real* E_prev, Real* R, int n, int m, Real alpha, Real dt, Real kk, Real a, Real b,
                               Real epsilon, Real M1, Real M2) {
  PLACE;
  if (i > n || j > m) return;
  Real e = DIFFUSED;
  REACT
}

extern "C" __global__ void __launch_bounds__(256) sixteen_built_in(PARAMETERS) {
  assert(blockDim.x == 16);
  int i = blockIdx.x * 16 + threadIdx.x + 1, j = blockIdx.y * 16 + threadIdx.y + 1, w = n + 2, c = j * w + i;
  if (i > n || j > m) return;
  double e = DIFFUSED;
  REACT
}

namespace tiles {

__global__ void tile_of_twenty(PARAMETERS) {
  __shared__ double tile[22][22];
  int x = threadIdx.x + 1, y = threadIdx.y + 1, i = blockIdx.x * 20 + x, j = blockIdx.y * 20 + y, w = n + 2, c = j * w + i;
  if (i <= n && j <= m) {
    LOAD_TILE(20, 20)
    __syncthreads();
    double e = FROM_TILE;
    REACT
  }
}

__global__ void wide_tile(PARAMETERS) {
  __shared__ double tile[10][34];
  PLACE;
  int x = threadIdx.x + 1, y = threadIdx.y + 1;
  if (i > n || j > m) return;
  LOAD_TILE(blockDim.x, blockDim.y)
  __syncthreads();
  double e = FROM_TILE;
  REACT
}

__global__ void halo_threads(PARAMETERS) {
  __shared__ double tile[16][16];
  int x = threadIdx.x, y = threadIdx.y, i = blockIdx.x * 14 + x, j = blockIdx.y * 14 + y, w = n + 2, c = j * w + i;
  if (i <= n + 1 && j <= m + 1) tile[y][x] = E_prev[c];
  __syncthreads();
  if (x == 0 || y == 0 || x == 15 || y == 15 || i > n || j > m) return;
  double e = FROM_TILE;
  REACT
}

__global__ void two_tiles(PARAMETERS) {
  extern __shared__ double both[];
  PLACE;
  int row = blockDim.x + 2, size = row * (blockDim.y + 2), t = (threadIdx.y + 1) * row + threadIdx.x + 1;
  for (int k = threadIdx.y * blockDim.x + threadIdx.x; k < size; k += blockDim.x * blockDim.y) {
    int x = blockIdx.x * blockDim.x + k % row, y = blockIdx.y * blockDim.y + k / row;
    if (x <= n + 1 && y <= m + 1) both[k] = both[size + k] = E_prev[y * w + x];
  }
  __syncthreads();
  if (i > n || j > m) return;
  double e = both[size + t] + alpha * (both[t - 1] + both[t + 1] + both[t - row] + both[t + row] - 4 * both[t]);
  REACT
}

__global__ void shuffles(PARAMETERS) {
  PLACE;
  bool inside = i <= n && j <= m;
  double e = inside ? E_prev[c] : 0, left = __shfl_up_sync(~0u, e, 1), right = __shfl_down_sync(~0u, e, 1);
  if (!inside) return;
  if (threadIdx.x == 0) left = E_prev[c - 1];
  if (threadIdx.x == 31 || i == n) right = E_prev[c + 1];
  e += alpha * (left + right + E_prev[c - w] + E_prev[c + w] - 4 * e);
  REACT
}

}  // namespace tiles
