// The cardiacsim assignment: fill in the four versions.
//
//   rotor check starter.cu     says whether each is right, and needs no GPU
//   rotor starter.cu           shows them at work, and looks again each time you save
//   nvcc -O3 starter.cu -o cardiacsim && ./cardiacsim -v 2 -n 200 -t 100
//
// E, E_prev and R have (m + 2) rows of (n + 2) values. The tissue is rows 1 to m and
// columns 1 to n, and around it lies a ring of ghost cells. One step is:
//
//   ghost cells of E_prev mirror the tissue: column 0 = column 2, column n + 1 = column n - 1,
//                                            and the rows likewise
//   e = E_prev + alpha * (left + right + above + below - 4 * E_prev)
//   e = e - dt * (kk * e * (e - a) * (e - 1) + e * R)
//   R = R + dt * (epsilon + M1 * R / (e + M2)) * (-R - kk * e * (e - b - 1))
//   E = e
#include <getopt.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#define PARAMETERS                                                                        \
  double *E, double *E_prev, double *R, int n, int m, double alpha, double dt, double kk, \
      double a, double b, double epsilon, double M1, double M2

// Every version starts with this. Thread k mirrors row k and column k.
__global__ void mirror_ghosts(double* E_prev, int n, int m) {
  int k = blockIdx.x * blockDim.x + threadIdx.x + 1, w = n + 2;
  if (k <= m) {
    E_prev[k * w] = E_prev[k * w + 2];
    E_prev[k * w + n + 1] = E_prev[k * w + n - 1];
  }
  if (k <= n) {
    E_prev[k] = E_prev[2 * w + k];
    E_prev[(m + 1) * w + k] = E_prev[(m - 1) * w + k];
  }
}

// Version 1: a kernel for each loop, with a thread for each cell. This one is the diffusion.
__global__ void version1_pde(PARAMETERS) {
}

// And this one the two reactions.
__global__ void version1_ode(PARAMETERS) {
}

// Version 2: the two fused into one kernel.
__global__ void version2(PARAMETERS) {
}

// Version 3: E and R in temporaries, so that each is loaded once and stored once.
__global__ void version3(PARAMETERS) {
}

// Version 4: the block's tile of E_prev, with its halo, in shared memory. The launch gives
// `extern __shared__ double tile[]` room for (blockDim.x + 2) * (blockDim.y + 2) values.
__global__ void version4(PARAMETERS) {
}

void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
  exit(1);
}

int main(int argc, char** argv) {
  int n = 200, version = 1, bx = 32, by = 8;
  double T = 1000;
  const option flags[] = {{"bx", 1, nullptr, 'x'}, {"by", 1, nullptr, 'y'}, {}};
  for (int flag; (flag = getopt_long(argc, argv, "n:t:v:", flags, nullptr)) != -1;) {
    if (flag == 'n') n = atoi(optarg);
    if (flag == 't') T = atof(optarg);
    if (flag == 'v') version = atoi(optarg);
    if (flag == 'x') bx = atoi(optarg);
    if (flag == 'y') by = atoi(optarg);
    if (flag == '?') return 2;
  }
  const int m = n, w = n + 2;
  const double a = 0.1, b = 0.1, kk = 8, M1 = 0.07, M2 = 0.3, epsilon = 0.01, d = 5e-5;
  const double dx = 1.0 / n, highest_r = kk * (b + 1) * (b + 1) / 4;
  const double dt = 0.95 * fmin(dx * dx / (4 * d + dx * dx * (highest_r + kk)),
                                1 / (epsilon + M1 / M2 * highest_r));
  const double alpha = d * dt / (dx * dx);

  std::vector<double> host_e(w * (m + 2)), host_r(w * (m + 2));
  for (int j = 1; j <= m; j++) {
    for (int i = 1; i <= n; i++) {
      host_e[j * w + i] = i > n / 2;
      host_r[j * w + i] = j > m / 2;
    }
  }
  const size_t bytes = host_e.size() * sizeof(double);
  double *E, *E_prev, *R;
  require(cudaMalloc(&E, bytes));
  require(cudaMalloc(&E_prev, bytes));
  require(cudaMalloc(&R, bytes));
  require(cudaMemcpy(E_prev, host_e.data(), bytes, cudaMemcpyHostToDevice));
  require(cudaMemcpy(R, host_r.data(), bytes, cudaMemcpyHostToDevice));
  printf("Grid Size       : %d\nDuration of Sim : %g\nTime step dt    : %g\n\n", n, T, dt);

  const dim3 block(bx, by), grid((n + bx - 1) / bx, (m + by - 1) / by);
  const size_t tile_bytes = (bx + 2) * (by + 2) * sizeof(double);
  const auto start = std::chrono::steady_clock::now();
  int steps = 0;
  for (double t = 0; t < T; t += dt, steps++) {
#define ARGUMENTS E, E_prev, R, n, m, alpha, dt, kk, a, b, epsilon, M1, M2
    mirror_ghosts<<<(n + 255) / 256, 256>>>(E_prev, n, m);
    if (version == 1) version1_pde<<<grid, block>>>(ARGUMENTS);
    if (version == 1) version1_ode<<<grid, block>>>(ARGUMENTS);
    if (version == 2) version2<<<grid, block>>>(ARGUMENTS);
    if (version == 3) version3<<<grid, block>>>(ARGUMENTS);
    if (version == 4) version4<<<grid, block, tile_bytes>>>(ARGUMENTS);
    std::swap(E, E_prev);
  }
  require(cudaGetLastError());
  require(cudaDeviceSynchronize());
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  require(cudaMemcpy(host_e.data(), E_prev, bytes, cudaMemcpyDeviceToHost));
  double max = -1, squares = 0;
  for (int j = 1; j <= m; j++) {
    for (int i = 1; i <= n; i++) {
      max = fmax(max, host_e[j * w + i]);
      squares += host_e[j * w + i] * host_e[j * w + i];
    }
  }
  const double updates = 1e-9 * steps * n * m / elapsed.count();
  printf("Number of Iterations        : %d\nElapsed Time (sec)          : %g\n", steps, elapsed.count());
  printf("Sustained Gflops Rate       : %g\nSustained Bandwidth (GB/sec): %g\n\n", 28 * updates, 32 * updates);
  printf("Max: %g L2norm: %g\n", max, sqrt(squares / n / m));
}
