#pragma once

#include <span>

#include "sim/cell/kernels/voxel.hpp"

namespace rotor::cell {

// Move cells between segments of a volume and a block, where they lie end to end. They use the widest instructions that
// this processor has.
template <class Real>
struct SegmentKernels {
  using Segments = std::span<const int>;

  void (*gather)(const Real* from, Segments segments, Real* block);
  void (*diffuse)(const Real* potential, const VolumePass<Real>& pass, Segments segments, Real* block);
  // With 0 for cells that are not healthy.
  void (*scatter)(const Real* block, const Voxel* voxels, Segments segments, Real* to);
};

SegmentKernels<float> segment_kernels(float);
SegmentKernels<double> segment_kernels(double);

}  // namespace rotor::cell
