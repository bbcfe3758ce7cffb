// One step a launch. Only the potential needs a second array, since no cell reads
// another's other states.
extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS)
    advance(const Arrays states, Real* next_potential, const Uniforms k,
            const VolumePass<Real> pass) {
  const int i = first_cell(pass);
  const int later = first_cell(pass, blockIdx.x + pass.multiprocessors * BLOCKS);
  follow_previous_launch();
  if (i < 0) return;
  Group<Real> values[STATES];
#pragma unroll
  for (int s = 0; s < STATES; ++s) values[s] = load(states.of[s] + i);
  const Window<Real> potentials(states.of[POTENTIAL] + i, pass);
  const Window<Voxel> voxels(pass.voxels + i, pass);

  // The block that will take this one's place then finds its cells in the cache.
  if (later >= 0) {
#pragma unroll
    for (int s = 0; s < STATES; ++s) prefetch(states.of[s] + later);
    prefetch(pass.voxels + later);
  }

  const Group<Real> diffused = __all_sync(__activemask(), is_deep(voxels))
                                   ? diffuse_cells<true>(potentials, voxels, pass)
                                   : diffuse_cells<false>(potentials, voxels, pass);

#pragma unroll
  for (int c = 0; c < CELLS; ++c) {
    const Voxel voxel = voxels.at(c, {});
    Real cell[STATES];
#pragma unroll
    for (int s = 0; s < STATES; ++s) cell[s] = values[s].cell[c];
    update(cell, diffused.cell[c], voxel & paced_bit ? pass.pace : 0, pass.time,
           k.value);
#pragma unroll
    for (int s = 0; s < STATES; ++s)
      values[s].cell[c] = voxel & healthy_bit ? cell[s] : 0;
  }
#pragma unroll
  for (int s = 0; s < STATES; ++s)
    store((s == POTENTIAL ? next_potential : states.of[s]) + i, values[s]);
}
