#pragma once

#include "sim/cell/kernels/sheet.cuh"
#include "sim/cell/kernels/voxel.hpp"

// What the generated kernels for volumes share. A thread has CELLS cells of a segment,
// which it loads and stores at once.

using namespace rotor::cell;

ROTOR_INLINE Real choose(bool condition, Real a, Real b) { return condition ? a : b; }

#include "sim/cell/kernels/stencil.inl"

template <class T>
struct alignas(CELLS * sizeof(T)) Group {
  T cell[CELLS];
};

template <class T>
ROTOR_INLINE Group<T> load(const T* at) {
  return *reinterpret_cast<const Group<T>*>(at);
}
ROTOR_INLINE void store(Real* at, const Group<Real>& values) {
  *reinterpret_cast<Group<Real>*>(at) = values;
}

// This thread's first cell in a block, or -1.
ROTOR_INLINE int first_cell(const VolumePass<Real>& pass, unsigned block = blockIdx.x) {
  constexpr unsigned sharing = segment_cells / CELLS;
  const unsigned thread = block * THREADS + threadIdx.x;
  if (thread / sharing >= pass.segment_count) return -1;
  return pass.segments[thread / sharing] + thread % sharing * CELLS;
}

ROTOR_INLINE void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

// A thread's cells and all around them, in registers. The compiler drops the loads that
// the stencil does not use.
template <class T>
struct Window {
  T value[3][3][CELLS + 2];

  ROTOR_INLINE Window(const T* first, const VolumePass<Real>& pass) {
#pragma unroll
    for (int row = 0; row < 9; ++row) {
      const T* const from =
          first + ((row / 3 - 1) * pass.layer_pitch + (row % 3 - 1) * pass.pitch);
      const Group<T> middle = load(from);
      T(&to)[CELLS + 2] = value[row / 3][row % 3];
      to[0] = from[-1];
#pragma unroll
      for (int c = 0; c < CELLS; ++c) to[c + 1] = middle.cell[c];
      to[CELLS + 1] = from[CELLS];
    }
  }

  ROTOR_INLINE T at(int c, Offset by) const {
    return value[by.z + 1][by.y + 1][c + by.x + 1];
  }
};

// Whether no face is closed that the stencil of one of a thread's cells looks at.
ROTOR_INLINE bool is_deep(const Window<Voxel>& voxels) {
  Voxel common = voxels.at(0, {-1}) & voxels.at(CELLS - 1, {1});
#pragma unroll
  for (int c = 0; c < CELLS; ++c) {
    common &= voxels.at(c, {}) & voxels.at(c, {0, -1}) & voxels.at(c, {0, 1}) &
              voxels.at(c, {0, 0, -1}) & voxels.at(c, {0, 0, 1});
  }
  return (common & face_bits) == face_bits;
}

template <bool Deep>
struct Neighbourhood {
  const Window<Real>& potentials;
  const Window<Voxel>& voxels;
  int c;

  ROTOR_INLINE static Real all(float value) { return value; }
  ROTOR_INLINE Real potential(Offset by) const { return potentials.at(c, by); }
  ROTOR_INLINE bool is_open(Offset by, int axis, int side) const {
    return Deep || (voxels.at(c, by) & face_bit(axis, side)) != 0;
  }
  // As the top byte of a word, which saves a shift: 2^24 times too long.
  template <int axis>
  ROTOR_INLINE Real fibre(Offset by) const {
    return Real(int(__byte_perm(voxels.at(c, by), 0, 0x1444 + 0x1000 * axis)));
  }
};

// The factor makes up for the length of the two fibres in each product.
template <bool Deep>
ROTOR_INLINE Group<Real> diffuse_cells(const Window<Real>& potentials,
                                       const Window<Voxel>& voxels,
                                       const VolumePass<Real>& pass) {
  Group<Real> diffused;
#pragma unroll
  for (int c = 0; c < CELLS; ++c) {
    diffused.cell[c] = diffuse_along_fibres(Neighbourhood<Deep>{potentials, voxels, c},
                                            pass.diffusivity.across,
                                            pass.diffusivity.excess * Real(0x1p-48));
  }
  return diffused;
}
