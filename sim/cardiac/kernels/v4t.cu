// v4t: several steps a launch. Each step spoils one more ring of the tile, so tiles
// overlap by a halo as wide as the steps are many, and only the core is stored.
constexpr int SIDE = 32, HALO = 4, CORE = SIDE - 2 * HALO;

// Beyond an edge lies the mirror image, which evolves just as ghost cells would.
__device__ inline int mirror(int i, int n) {
  while (i < 1 || i > n) i = i < 1 ? 2 - i : 2 * n - i;
  return i;
}

template <class Real>
__global__ void solve(Real* E, const Real* E_prev, Real* R, const Real* R_prev, int n,
                      int pitch, int steps, Real alpha, Real dt, Real kk, Real a,
                      Real b, Real epsilon, Real M1, Real M2) {
  int x = threadIdx.x, i = blockIdx.x * CORE + x + 1 - HALO;
  int y = threadIdx.y, j = blockIdx.y * CORE + y + 1 - HALO;
  int ring = min(min(x, SIDE - 1 - x), min(y, SIDE - 1 - y));
  size_t c = (size_t)mirror(j, n) * pitch + mirror(i, n);

  __shared__ Real tiles[2][SIDE][SIDE];  // used in turn, so one barrier a step will do
  Real e = E_prev[c], r = R_prev[c];
  for (int s = 0; s < steps; ++s) {
    auto& tile = tiles[s % 2];
    tile[y][x] = e;
    __syncthreads();
    if (ring <= s) continue;

    // Opposite neighbours are added first, so that a mirror image rounds alike.
    e = e + alpha * ((tile[y][x + 1] + tile[y][x - 1]) +
                     (tile[y - 1][x] + tile[y + 1][x]) - 4 * e);
    e = e - dt * (kk * e * (e - a) * (e - 1) + e * r);
    r = r + dt * (epsilon + M1 * r / (e + M2)) * (-r - kk * e * (e - b - 1));
  }
  if (ring < HALO || i > n || j > n) return;
  E[c] = e;
  R[c] = r;
}

template <class Real>
void step(Real* E, Real* E_prev, Real* R, Real* R_prev, int n, int pitch, int steps,
          Real alpha, Real dt, Real kk, Real a, Real b, Real epsilon, Real M1,
          Real M2) {
  dim3 block(SIDE, SIDE), grid((n + CORE - 1) / CORE, (n + CORE - 1) / CORE);
  solve<<<grid, block>>>(E, E_prev, R, R_prev, n, pitch, steps, alpha, dt, kk, a, b,
                         epsilon, M1, M2);
}
