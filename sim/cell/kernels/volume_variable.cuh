// Writes one variable for every cell of a volume, with a cell a thread.
extern "C" __global__ void __launch_bounds__(THREADS)
    evaluate(const Arrays from, Real* out, const Uniforms k,
             const VolumePass<Real> pass) {
  const int i = first_cell(pass);
  if (i < 0) return;
  Real cell[STATES];
#pragma unroll
  for (int s = 0; s < STATES; ++s) cell[s] = from.of[s][i];
  const Voxel voxel = pass.voxels[i];
  update(cell, 0, voxel & paced_bit ? pass.pace : 0, pass.time, k.value);
  out[i] = voxel & healthy_bit ? cell[0] : 0;
}
