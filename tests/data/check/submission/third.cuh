__global__ void inHeader(double* E, double* E_prev, double* R, MODEL) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1, j = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (i <= n && j <= m) react(E, R, AT(j, i), stencil(E_prev, j, i, n, alpha), alpha, n, m, kk, dt, a, epsilon, M1, M2, b);
}
