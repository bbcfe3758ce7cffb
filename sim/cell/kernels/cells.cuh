// One thread a cell, and one step a launch. A large model has so many states that this
// already keeps the memory busy, and no registers to spare for more cells.
extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS)
    advance(const Arrays from, const Arrays to, const Uniforms k, const Pass pass) {
  follow_previous_launch();
  const int x = blockIdx.x * THREADS + threadIdx.x, y = blockIdx.y;
  if (x >= pass.n) return;
  const long long i = (long long)y * pass.pitch + x;
  Real cell[STATES];
#pragma unroll
  for (int s = 0; s < STATES; ++s) cell[s] = from.of[s][i];

  const auto neighbour = [&](int column, int row) {
    const long long j =
        (long long)mirrored(row, pass.n) * pass.pitch + mirrored(column, pass.n);
    const Real potential = from.of[POTENTIAL][j];
    return pass.scar != nullptr && (pass.scar[j] & SCAR) ? 0 : potential;
  };
  const unsigned mask = mask_at(pass, i);
  const Real diffused =
      diffuse(cell[POTENTIAL], neighbour(x - 1, y), neighbour(x + 1, y),
              neighbour(x, y - 1), neighbour(x, y + 1), mask & SIDES, pass.alpha);
  update(cell, diffused, mask & PACED ? pass.pace : 0, pass.time, k.value);
#pragma unroll
  for (int s = 0; s < STATES; ++s) to.of[s][i] = mask & SCAR ? 0 : cell[s];
}
