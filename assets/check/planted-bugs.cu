// Five versions, of which one is right. The other four pass a test at n = 64 with
// cardiacsim's parameters and blocks of 32 x 32. Find their faults, then ask Rotor.
#define PARAMETERS                                                           \
  double *E, double *E_prev, double *R, int n, int m, double alpha,          \
      double dt, double kk, double a, double b, double epsilon, double M1,   \
      double M2

__global__ void ghosts(double* E_prev, int n, int m) {
  int k = threadIdx.x + 1, w = n + 2;
  E_prev[k * w] = E_prev[k * w + 2];
  E_prev[k * w + n + 1] = E_prev[k * w + n - 1];
  E_prev[k] = E_prev[2 * w + k];
  E_prev[(m + 1) * w + k] = E_prev[(m - 1) * w + k];
}

__global__ void fused(PARAMETERS) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
  int j = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (i > n || j > m) return;
  int w = n + 2, c = j * w + i;
  double e = E_prev[c], r = R[c];
  e += alpha * (E_prev[c - 1] + E_prev[c + 1] + E_prev[c - w] + E_prev[c + w] - 4 * e);
  e -= dt * (kk * e * (e - a) * (e - 1) + e * r);
  E[c] = e;
  R[c] = r + dt * (epsilon + M1 * r / (e + M2)) * (-r - kk * e * (e - b - 1));
}

__global__ void factored(PARAMETERS) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
  int j = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (i > n || j > m) return;
  int w = n + 2, c = j * w + i;
  double e = E_prev[c], r = R[c];
  e += alpha * (E_prev[c - 1] + E_prev[c + 1] + E_prev[c - w] + E_prev[c + w] - 4 * e);
  e -= dt * e * (kk * (e - a) * (e - 1) + r);
  E[c] = e;
  R[c] = r - dt * (epsilon + M1 * r / (e + M2)) * (r + kk * e * (e - a - 1));
}

__global__ void one_launch(PARAMETERS) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
  int j = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (i > n || j > m) return;
  int w = n + 2, c = j * w + i;
  double e = E_prev[c], r = R[c];
  if (i == 2) E_prev[c - 2] = e;
  if (i == n - 1) E_prev[c + 2] = e;
  if (j == 2) E_prev[c - 2 * w] = e;
  if (j == m - 1) E_prev[c + 2 * w] = e;
  __syncthreads();
  e += alpha * (E_prev[c - 1] + E_prev[c + 1] + E_prev[c - w] + E_prev[c + w] - 4 * e);
  e -= dt * (kk * e * (e - a) * (e - 1) + e * r);
  E[c] = e;
  R[c] = r + dt * (epsilon + M1 * r / (e + M2)) * (-r - kk * e * (e - b - 1));
}

__global__ void tiled(PARAMETERS) {
  __shared__ double tile[34][34];
  int x = threadIdx.x + 1, i = blockIdx.x * 32 + x;
  int y = threadIdx.y + 1, j = blockIdx.y * 32 + y;
  if (i > n || j > m) return;
  int w = n + 2, c = j * w + i;
  double e = E_prev[c], r = R[c];
  tile[y][x] = e;
  if (x == 1) tile[y][0] = E_prev[c - 1];
  if (x == 32) tile[y][33] = E_prev[c + 1];
  if (y == 1) tile[0][x] = E_prev[c - w];
  if (y == 32) tile[33][x] = E_prev[c + w];
  __syncthreads();
  e += alpha * (tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x] - 4 * e);
  e -= dt * (kk * e * (e - a) * (e - 1) + e * r);
  E[c] = e;
  R[c] = r + dt * (epsilon + M1 * r / (e + M2)) * (-r - kk * e * (e - b - 1));
}

__global__ void tiled_again(PARAMETERS) {
  __shared__ double tile[34][34];
  int x = threadIdx.x + 1, i = blockIdx.x * 32 + x;
  int y = threadIdx.y + 1, j = blockIdx.y * 32 + y;
  int w = n + 2, c = j * w + i;
  tile[y][x] = E_prev[c];
  if (x == 1) tile[y][0] = E_prev[c - 1];
  if (x == 32) tile[y][33] = E_prev[c + 1];
  if (y == 1) tile[0][x] = E_prev[c - w];
  if (y == 32) tile[33][x] = E_prev[c + w];
  __syncthreads();
  if (i > n || j > m) return;
  double e = tile[y][x], r = R[c];
  e += alpha * (tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x] - 4 * e);
  e -= dt * (kk * e * (e - a) * (e - 1) + e * r);
  E[c] = e;
  R[c] = r + dt * (epsilon + M1 * r / (e + M2)) * (-r - kk * e * (e - b - 1));
}
