#pragma once

#include "sim/cardiac/kernels/v5_compensated.cuh"
#include "sim/cardiac/kernels/v5_framed_tiles.cuh"
#include "sim/cardiac/kernels/v5_plan.hpp"
#include "sim/cardiac/kernels/v5_strips.cuh"
#include "sim/cardiac/kernels/v5_tiles.cuh"
#include "sim/gpu/check.hpp"

// The forms in which v5's three kernels are compiled: the fastest of those tried on an
// H100, and smaller ones for lesser cards.
namespace rotor::cardiac {

template <class Kernel>
void allow_shared_memory(Kernel* kernel, int bytes) {
  if (bytes > int(gpu::device().shared_memory_per_block)) return;
  ROTOR_CUDA(
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
}

template <class Real>
struct Forms {
  std::vector<TileForm> tiles;
  std::vector<void (*)(Fields<Real>, Coefficients<Real>, Band, int, int, Surface)>
      tile_kernels;
  int leftover_form = 0;  // takes the steps that do not fill a pass of the strips
  std::vector<FramedForm> framed;
  std::vector<void (*)(Fields<Real>, Coefficients<Real>, int, Surface)> framed_kernels;
  std::vector<StripForm> strips;
  std::vector<void (*)(Fields<Real>, Coefficients<Real>, Band, int, Surface)>
      strip_kernels;
  bool overlaps_launches = false;

  template <bool Scars, int Columns, int Rows, int MaxWarps>
  void add_tile() {
    tiles.push_back({Columns, Rows, MaxWarps, int(sizeof(Rims<Real, Columns>))});
    tile_kernels.push_back(advance_tiles<Real, Columns, Rows, Scars, MaxWarps>);
    allow_shared_memory(tile_kernels.back(),
                        MaxWarps * tiles.back().shared_bytes_a_warp);
  }

  template <bool Scars, int Columns, int Rows, int Threads, int FrameCells, bool HoldsR>
  void add_framed() {
    constexpr PatchForm form{Columns, Rows, Threads, FrameCells, HoldsR, sizeof(Real)};
    framed.push_back({form, int(sizeof(typename FramedTile<Real, form>::Shared))});
    framed_kernels.push_back(
        advance_framed_tiles<Real, Columns, Rows, Threads, FrameCells, HoldsR, Scars>);
    allow_shared_memory(framed_kernels.back(), framed.back().shared_bytes);
  }

  template <bool Scars, int Columns, int Levels, int Blocks,
            class Buffer = RowBuffer<Real, Columns>>
  void add_strip(int least_height = 0) {
    using Form = Strip<Real, Columns, Levels, Scars, Buffer>;
    strips.push_back({Form::depth, Form::halo, Form::width, Blocks,
                      int(sizeof(typename Form::Shared)), least_height});
    strip_kernels.push_back(
        advance_strips<Real, Columns, Levels, Scars, Blocks, Buffer>);
    allow_shared_memory(strip_kernels.back(), strips.back().shared_bytes);
    // Code compiled for an older card does not wait for the launch before it, even on a
    // newer one.
    cudaFuncAttributes attributes{};
    ROTOR_CUDA(cudaFuncGetAttributes(&attributes, strip_kernels.back()));
    overlaps_launches = attributes.ptxVersion >= 90;
  }
};

template <class Real, bool Scars>
Forms<Real> compile_forms() {
  Forms<Real> forms;
  forms.template add_tile<Scars, 2, 4, 16>();
  forms.template add_tile<Scars, 2, 8, 16>();
  forms.template add_framed<Scars, 4, 4, 512, 512, true>();
  if constexpr (sizeof(Real) == 4) {
    forms.template add_tile<Scars, 4, 11, 8>();
    if constexpr (!Scars) forms.template add_tile<Scars, 4, 11, 12>();
    forms.leftover_form = 2;
    forms.template add_framed<Scars, 4, 8, 512, 1024, true>();
    forms.template add_framed<Scars, 4, 12, 384, 768, true>();
    forms.template add_framed<Scars, 8, 8, 512, 912, false>();
    forms.template add_strip<Scars, 8, 3, 3>(Scars ? 256 : 96);
    forms.template add_strip<Scars, 4, 3, 4>();
  } else {
    forms.template add_tile<Scars, 1, 3, 16>();
    forms.template add_tile<Scars, 4, 7, 12>();
    forms.leftover_form = 1;
    if constexpr (!Scars) forms.template add_strip<Scars, 6, 3, 2>(72);
    forms.template add_strip<Scars, 4, 3, 3>();
    forms.template add_strip<Scars, 2, 1, 4>();
  }
  return forms;
}

template <bool Scars>
Forms<float> compile_compensated_forms() {
  Forms<float> forms;
  forms.add_tile<Scars, 4, 11, 8>();
  forms.add_strip<Scars, 8, 3, 2, CompensatedBuffer<float, 8>>(96);
  forms.add_strip<Scars, 4, 3, 4, CompensatedBuffer<float, 4>>();
  return forms;
}

inline const Forms<float>& compensated_forms_for(const Grid<float>& grid) {
  static const Forms<float> plain = compile_compensated_forms<false>(),
                            scarred = compile_compensated_forms<true>();
  return grid.scar != nullptr ? scarred : plain;
}

template <class Real>
const Forms<Real>& usual_forms_for(const Grid<Real>& grid) {
  static const Forms<Real> plain = compile_forms<Real, false>(),
                           scarred = compile_forms<Real, true>();
  return grid.scar != nullptr ? scarred : plain;
}

}  // namespace rotor::cardiac
