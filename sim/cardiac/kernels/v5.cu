#include "sim/cardiac/kernels/cuda/resources.hpp"
#include "sim/cardiac/kernels/kernels.hpp"
#include "sim/cardiac/kernels/v5_plan.hpp"
#include "sim/cardiac/kernels/v5_strips.cuh"
#include "sim/cardiac/kernels/v5_tiles.cuh"

// Compiles v5's two kernels in a few forms and launches the one that v5_plan picks.
namespace rotor::cardiac {
namespace {

template <class Real>
struct Forms {
  std::vector<TileForm> tiles;
  std::vector<void (*)(Fields<Real>, Coefficients<Real>, Band, int, int, Surface)>
      tile_kernels;
  int leftover_form = 0;  // takes the steps that do not fill a pass of the strips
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

  template <bool Scars, int Columns, int Levels, int Blocks>
  void add_strip() {
    using Form = Strip<Real, Columns, Levels, Scars>;
    strips.push_back({Form::depth, Form::halo, Form::width, Blocks,
                      int(sizeof(typename Form::RowBuffers))});
    strip_kernels.push_back(advance_strips<Real, Columns, Levels, Scars, Blocks>);
    allow_shared_memory(strip_kernels.back(), strips.back().shared_bytes);
    // Code compiled for an older card does not wait for the launch before it, even on a
    // newer one.
    cudaFuncAttributes attributes{};
    ROTOR_CUDA(cudaFuncGetAttributes(&attributes, strip_kernels.back()));
    overlaps_launches = attributes.ptxVersion >= 90;
  }

  template <class Kernel>
  static void allow_shared_memory(Kernel* kernel, int bytes) {
    if (bytes > int(gpu::device().shared_memory_per_block)) return;
    ROTOR_CUDA(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    bytes));
  }
};

template <class Real, bool Scars>
Forms<Real> compile_forms() {
  Forms<Real> forms;
  forms.template add_tile<Scars, 2, 4, 16>();
  forms.template add_tile<Scars, 2, 8, 16>();
  if constexpr (sizeof(Real) == 4) {
    forms.template add_tile<Scars, 4, 11, 8>();
    if constexpr (!Scars) forms.template add_tile<Scars, 4, 11, 12>();
    forms.leftover_form = 2;
    forms.template add_strip<Scars, 8, 3, 3>();
    forms.template add_strip<Scars, 4, 3, 4>();
  } else {
    forms.template add_tile<Scars, 1, 3, 16>();
    forms.template add_tile<Scars, 4, 7, 12>();
    forms.leftover_form = 1;
    forms.template add_strip<Scars, 4, Scars ? 2 : 3, 3>();
    forms.template add_strip<Scars, 2, 1, 4>();
  }
  return forms;
}

template <class Real>
const Forms<Real>& forms_for(const Grid<Real>& grid) {
  static const Forms<Real> plain = compile_forms<Real, false>(),
                           scarred = compile_forms<Real, true>();
  return grid.scar != nullptr ? scarred : plain;
}

// The rows that a launch computes, and where it waits for its turn.
struct Queue {
  Band band;
  cudaStream_t stream;
};

struct V5 {
  gpu::Device card;

  template <class Real>
  void advance(Fields<Real>& f, const Scheme& scheme, int steps,
               Surface surface) const {
    const Forms<Real>& forms = forms_for<Real>(f);
    const Coefficients<Real> c = fold<Real>(scheme);
    const Queue all{{0, f.n}, cudaStreamPerThread};
    if (const auto tiles = plan_resident_tiles(card, forms.tiles, f.n, sizeof(Real))) {
      launch_tiles(forms, *tiles, f, c, all, steps, surface);
      if (divide_up(steps, tiles->depth) % 2 != 0) f.swap();
      return;
    }
    const StripPlan plan = plan_strips(card, forms.strips, f.n, sizeof(Real));
    for (const int depth = forms.strips[plan.form].depth; steps >= depth;
         steps -= depth) {
      launch_strips(forms, plan, f, c, all, steps == depth ? surface : 0);
      f.swap();
    }
    if (steps == 0) return;
    launch_tiles(forms, plan_one_round(forms.tiles, forms.leftover_form, steps), f, c,
                 all, steps, surface);
    f.swap();
  }

  template <class Real>
  void advance_band(const Fields<Real>& f, const Coefficients<Real>& c, Band band,
                    int steps, cudaStream_t stream) const {
    const Forms<Real>& forms = forms_for<Real>(f);
    const StripPlan plan =
        plan_strips(card, forms.strips, f.n, band.rows(), sizeof(Real));
    const StripForm& form = forms.strips[plan.form];
    // The stream may belong to another card, which has to allow the memory too.
    if (steps == form.depth) {
      forms.allow_shared_memory(forms.strip_kernels[plan.form], form.shared_bytes);
      return launch_strips(forms, plan, f, c, {band, stream}, 0);
    }
    const TilePlan tiles = plan_one_round(forms.tiles, forms.leftover_form, steps);
    forms.allow_shared_memory(
        forms.tile_kernels[tiles.form],
        tiles.warps * forms.tiles[tiles.form].shared_bytes_a_warp);
    launch_tiles(forms, tiles, f, c, {band, stream}, steps, 0);
  }

  template <class Real>
  void launch_tiles(const Forms<Real>& forms, const TilePlan& plan,
                    const Fields<Real>& f, const Coefficients<Real>& c, Queue queue,
                    int steps, Surface surface) const {
    cudaLaunchAttribute all_at_once{cudaLaunchAttributeCooperative};
    all_at_once.val.cooperative = 1;
    const cudaLaunchConfig_t config{
        dim3(divide_up(f.n, plan.width), divide_up(queue.band.rows(), plan.height)),
        dim3(lanes, plan.warps),
        std::size_t(plan.warps) * forms.tiles[plan.form].shared_bytes_a_warp,
        queue.stream,
        &all_at_once,
        steps > plan.depth ? 1U : 0U};
    ROTOR_CUDA(cudaLaunchKernelEx(&config, forms.tile_kernels[plan.form], f, c,
                                  queue.band, plan.depth, steps, surface));
  }

  template <class Real>
  void launch_strips(const Forms<Real>& forms, const StripPlan& plan,
                     const Fields<Real>& f, const Coefficients<Real>& c, Queue queue,
                     Surface surface) const {
    const StripForm& form = forms.strips[plan.form];
    cudaLaunchAttribute early_start{cudaLaunchAttributeProgrammaticStreamSerialization};
    early_start.val.programmaticStreamSerializationAllowed = 1;
    // Only on the thread's own stream does one launch follow right behind another.
    const bool overlap = card.capability >= 90 && forms.overlaps_launches &&
                         queue.stream == cudaStreamPerThread;
    const cudaLaunchConfig_t config{
        dim3(divide_up(f.n, form.width), divide_up(queue.band.rows(), plan.height)),
        dim3(lanes, strip_workers + 1),
        std::size_t(form.shared_bytes),
        queue.stream,
        &early_start,
        overlap ? 1U : 0U};
    ROTOR_CUDA(cudaLaunchKernelEx(&config, forms.strip_kernels[plan.form], f, c,
                                  queue.band, plan.height, surface));
  }

  template <class Real>
  KernelLayout layout(const Grid<Real>& grid) const {
    const Forms<Real>& forms = forms_for(grid);
    if (const auto plan =
            plan_resident_tiles(card, forms.tiles, grid.n, sizeof(Real))) {
      KernelLayout tile{
          {"v5_tiles.cuh", "v5_row.cuh", "v5_lane.cuh", "cell_update.inl"},
          "tile",
          plan->width,
          plan->height,
          plan->halo_x,
          plan->depth,
          plan->depth};
      // A round loads the halo and stores the rim; the rest never leaves the registers.
      const double core = std::max(0, tile.width - 2 * tile.halo_x) *
                          std::max(0, tile.height - 2 * tile.halo_y);
      tile.values_moved =
          2 * (tile.area_with_halo() - core) / (tile.width * tile.height * plan->depth);
      tile.resources =
          resources_of(forms.tile_kernels[plan->form], plan->warps * lanes,
                       plan->warps * forms.tiles[plan->form].shared_bytes_a_warp);
      return tile;
    }
    return band_layout(grid, grid.n);
  }

  template <class Real>
  KernelLayout band_layout(const Grid<Real>& grid, int rows) const {
    const Forms<Real>& forms = forms_for(grid);
    const StripPlan plan = plan_strips(card, forms.strips, grid.n, rows, sizeof(Real));
    const StripForm& form = forms.strips[plan.form];
    KernelLayout strip{
        {"v5_strips.cuh", "v5_row.cuh", "v5_memory_warp.cuh", "cell_update.inl"},
        "strip",
        form.width,
        plan.height,
        form.halo_x,
        form.depth,
        form.depth};
    strip.values_moved = strip.values_moved_in_passes();
    strip.resources = resources_of(forms.strip_kernels[plan.form],
                                   (strip_workers + 1) * lanes, form.shared_bytes);
    return strip;
  }
};

}  // namespace

std::unique_ptr<Stepper> make_v5_for(const gpu::Device& card) {
  return std::make_unique<StepperOf<V5>>(card);
}
std::unique_ptr<Stepper> make_v5(const Setup& /*setup*/) {
  return make_v5_for(gpu::device());
}
std::unique_ptr<BandKernel> make_v5_bands(const gpu::Device& card) {
  return std::make_unique<BandKernelOf<V5>>(card);
}

}  // namespace rotor::cardiac
