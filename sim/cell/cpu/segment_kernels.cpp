#include "sim/cell/cpu/segment_kernels.hpp"

#include "support/simd_targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/cell/cpu/segment_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rotor::cell::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class V>
HWY_INLINE V fma(V a, V b, V c) {
  return hn::MulAdd(a, b, c);
}
template <class Mask, class V>
HWY_INLINE V choose(Mask condition, V a, V b) {
  return hn::IfThenElse(condition, a, b);
}

#define ROTOR_INLINE HWY_INLINE
#include "sim/cell/kernels/stencil.inl"
#undef ROTOR_INLINE

// A vector of cells in a row.
template <class Real>
struct Cells {
  using Tag = hn::CappedTag<Real, segment_cells>;
  static constexpr Tag tag{};
  static constexpr hn::Rebind<std::int32_t, Tag> words{};
  static constexpr int lanes = hn::MaxLanes(tag);

  const Real* potentials;
  const Voxel* voxels;
  std::ptrdiff_t pitch = 0, layer_pitch = 0;

  static HWY_INLINE auto all(Real value) { return hn::Set(tag, value); }
  HWY_INLINE std::ptrdiff_t index(Offset by) const { return by.z * layer_pitch + by.y * pitch + by.x; }
  HWY_INLINE auto potential(Offset by) const { return hn::LoadU(tag, potentials + index(by)); }
  HWY_INLINE auto voxel(Offset by) const {
    return hn::LoadU(words, reinterpret_cast<const std::int32_t*>(voxels + index(by)));
  }

  HWY_INLINE auto has(Offset by, Voxel bit) const {
    if constexpr (sizeof(Real) == sizeof(Voxel)) {
      return hn::RebindMask(tag, hn::TestBit(voxel(by), hn::Set(words, bit)));
    } else {
      const hn::RebindToSigned<Tag> wide;
      return hn::RebindMask(tag, hn::TestBit(hn::PromoteTo(wide, voxel(by)), hn::Set(wide, bit)));
    }
  }
  HWY_INLINE auto is_open(Offset by, int axis, int side) const { return has(by, face_bit(axis, side)); }

  template <int axis>
  HWY_INLINE auto fibre(Offset by) const {
    const auto part = hn::ShiftRight<24>(hn::ShiftLeft<16 - 8 * axis>(voxel(by)));
    if constexpr (sizeof(Real) == sizeof(Voxel)) {
      return hn::ConvertTo(tag, part);
    } else {
      return hn::PromoteTo(tag, part);
    }
  }

  static void gather(const Real* from, std::span<const int> segments, Real* block) {
    for (const int first : segments) {
      for (int i = first; i < first + segment_cells; i += lanes, block += lanes)
        hn::StoreU(hn::LoadU(tag, from + i), tag, block);
    }
  }

  static void diffuse(const Real* potential, const VolumePass<Real>& given, std::span<const int> segments,
                      Real* block) {
    const VolumePass<Real> pass = given;  // which the stores cannot change
    for (const int first : segments) {
      for (int i = first; i < first + segment_cells; i += lanes, block += lanes) {
        const Cells cells{potential + i, pass.voxels + i, pass.pitch, pass.layer_pitch};
        hn::StoreU(diffuse_along_fibres(cells, all(pass.diffusivity.across), all(pass.diffusivity.excess)), tag, block);
      }
    }
  }

  static void scatter(const Real* block, const Voxel* voxels, std::span<const int> segments, Real* to) {
    for (const int first : segments) {
      for (int i = first; i < first + segment_cells; i += lanes, block += lanes) {
        const auto healthy = Cells{nullptr, voxels + i}.has({}, healthy_bit);
        hn::StoreU(hn::IfThenElseZero(healthy, hn::LoadU(tag, block)), tag, to + i);
      }
    }
  }

  static SegmentKernels<Real> kernels() { return {gather, diffuse, scatter}; }
};

SegmentKernels<float> segment_kernels_f32() { return Cells<float>::kernels(); }
SegmentKernels<double> segment_kernels_f64() { return Cells<double>::kernels(); }

}  // namespace rotor::cell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rotor::cell {

HWY_EXPORT(segment_kernels_f32);
HWY_EXPORT(segment_kernels_f64);

SegmentKernels<float> segment_kernels(float) { return HWY_DYNAMIC_DISPATCH(segment_kernels_f32)(); }
SegmentKernels<double> segment_kernels(double) { return HWY_DYNAMIC_DISPATCH(segment_kernels_f64)(); }

}  // namespace rotor::cell
#endif
