#pragma once

// What the stencil with fibres reads. Both the host and NVRTC compile this.
namespace rotor::cell {

// Eight flags, and above them the fibre's x, y and z as signed bytes.
using Voxel = unsigned;

// A face is open if healthy tissue lies on both sides. `side` is -1 or +1.
#ifdef __CUDACC__
__host__ __device__
#endif
    constexpr Voxel face_bit(int axis, int side) {
  return 1U << (2 * axis + (side > 0 ? 1 : 0));
}
constexpr Voxel face_bits = 63, healthy_bit = 64, paced_bit = 128, fibre_bits = ~0xffU;
constexpr int fibre_unit = 127;

// Work is listed in segments of a row, so that empty space takes no time.
constexpr int segment_cells = 8;

// In units of dx² / dt.
template <class Real>
struct Diffusivity {
  Real across;
  Real excess;  // along the fibre, halved and divided by fibre_unit²
};

template <class Real>
struct VolumePass {
  const Voxel* voxels;
  const int* segments;  // the first cell of each
  double time;
  Diffusivity<Real> diffusivity;
  Real pace;
  int segment_count;
  int pitch;
  int layer_pitch;
  int multiprocessors = 0;
};

}  // namespace rotor::cell
