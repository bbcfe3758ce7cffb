// A version 4 as it often stands on the day that it first gives the right answer: the
// serial loops moved into one kernel, a tile added, and a barrier wherever there was doubt.
__global__ void simulate(double* E, double* E_prev, double* R, int n, int m, double alpha,
                         double dt, double kk, double a, double b, double epsilon,
                         double M1, double M2) {
  extern __shared__ double tile[];
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
  int j = blockIdx.y * blockDim.y + threadIdx.y + 1;
  int w = n + 2;
  int c = j * w + i;
  int tw = blockDim.x + 2;
  int t = (threadIdx.y + 1) * tw + threadIdx.x + 1;
  bool inside = i <= n && j <= m;

  // Mirror the edges into the ghost cells.
  if (j <= m && threadIdx.x == 0) {
    E_prev[j * w] = E_prev[j * w + 2];
    E_prev[j * w + n + 1] = E_prev[j * w + n - 1];
  }
  if (i <= n && threadIdx.y == 0) {
    E_prev[i] = E_prev[2 * w + i];
    E_prev[(m + 1) * w + i] = E_prev[(m - 1) * w + i];
  }
  __syncthreads();

  // Load the tile.
  if (inside) {
    tile[t] = E_prev[c];
  }
  __syncthreads();

  // Load its halo.
  if (inside) {
    if (threadIdx.x == 0) tile[t - 1] = E_prev[c - 1];
    if (threadIdx.x == blockDim.x - 1 || i == n) tile[t + 1] = E_prev[c + 1];
    if (threadIdx.y == 0) tile[t - tw] = E_prev[c - w];
    if (threadIdx.y == blockDim.y - 1 || j == m) tile[t + tw] = E_prev[c + w];
  }
  __syncthreads();

  // Solve the PDE.
  if (inside) {
    E[c] = tile[t] + alpha * (tile[t + 1] + tile[t - 1] - 4 * tile[t] + tile[t + tw] + tile[t - tw]);
  }
  __syncthreads();

  // Solve the ODEs.
  if (inside) {
    E[c] = E[c] - dt * (kk * E[c] * (E[c] - a) * (E[c] - 1) + E[c] * R[c]);
    R[c] = R[c] + dt * (epsilon + M1 * R[c] / (E[c] + M2)) * (-R[c] - kk * E[c] * (E[c] - b - 1));
  }
}
