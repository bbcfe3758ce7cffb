// Writes one variable for every cell, so that it can be drawn.
extern "C" __global__ void __launch_bounds__(THREADS)
    evaluate(const Arrays from, Real* out, const Uniforms k, const Pass pass) {
  const int x = blockIdx.x * THREADS + threadIdx.x;
  if (x >= pass.n) return;
  const long long i = (long long)blockIdx.y * pass.pitch + x;
  Real cell[STATES];
#pragma unroll
  for (int s = 0; s < STATES; ++s) cell[s] = from.of[s][i];
  const unsigned mask = mask_at(pass, i);
  update(cell, 0, mask & PACED ? pass.pace : 0, pass.time, k.value);
  out[i] = mask & SCAR ? 0 : cell[0];
}
