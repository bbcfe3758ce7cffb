#include "sim/cardiac/kernels/cuda/resources.hpp"
#include "sim/cardiac/kernels/kernels.hpp"
#include "sim/cardiac/kernels/v5_forms.cuh"
#include "sim/cardiac/kernels/v5_options.hpp"

// Launches the kernel that v5_plan picks.
namespace rotor::cardiac {
namespace {

// The rows that a launch computes, and where it waits for its turn.
struct Queue {
  Band band;
  cudaStream_t stream;
};

struct V5 {
  gpu::Device card;
  bool compensation_wanted = false;

  // Only strips compensate, and they need a grid wider than their halo.
  template <class Real>
  bool compensates(const Grid<Real>& grid) const {
    return compensation_wanted && sizeof(Real) == 4 && grid.n > lanes / 2;
  }

  template <class Real>
  const Forms<Real>& forms_for(const Grid<Real>& grid) const {
    if constexpr (sizeof(Real) == 4) {
      if (compensates(grid)) return compensated_forms_for(grid);
    }
    return usual_forms_for(grid);
  }

  template <class Real>
  ResidentPlan resident_plan(const Grid<Real>& grid) const {
    if (compensates(grid)) return {};
    const Forms<Real>& forms = forms_for(grid);
    return plan_resident(card, forms.tiles, forms.framed, grid.n, sizeof(Real));
  }

  template <class Real>
  void advance(Fields<Real>& f, const Scheme& scheme, int steps,
               Surface surface) const {
    const Forms<Real>& forms = forms_for<Real>(f);
    const Coefficients<Real> c = fold<Real>(scheme);
    const Queue all{{0, f.n}, cudaStreamPerThread};
    const auto [tiles, framed] = resident_plan<Real>(f);
    if (framed) return launch_framed(forms, *framed, f, c, steps, surface);
    if (tiles) {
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
  void advance_band(const Fields<Real>& f, const Coefficients<Real>& c, Area rows,
                    int steps, cudaStream_t stream) const {
    const Band band{rows.top, rows.bottom};
    const Forms<Real>& forms = forms_for<Real>(f);
    const StripPlan plan =
        plan_strips(card, forms.strips, f.n, band.rows(), sizeof(Real));
    const StripForm& form = forms.strips[plan.form];
    // The stream may belong to another card, which has to allow the memory too.
    if (steps == form.depth) {
      allow_shared_memory(forms.strip_kernels[plan.form], form.shared_bytes);
      return launch_strips(forms, plan, f, c, {band, stream}, 0);
    }
    const TilePlan tiles = plan_one_round(forms.tiles, forms.leftover_form, steps);
    allow_shared_memory(forms.tile_kernels[tiles.form],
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
  void launch_framed(const Forms<Real>& forms, const FramedPlan& plan,
                     const Fields<Real>& f, const Coefficients<Real>& c, int steps,
                     Surface surface) const {
    const FramedForm& form = forms.framed[plan.form];
    cudaLaunchAttribute all_at_once{cudaLaunchAttributeCooperative};
    all_at_once.val.cooperative = 1;
    const cudaLaunchConfig_t config{dim3(plan.tiles.x, plan.tiles.y),
                                    dim3(lanes, form.patch.threads / lanes),
                                    std::size_t(form.shared_bytes),
                                    cudaStreamPerThread,
                                    &all_at_once,
                                    1};
    ROTOR_CUDA(cudaLaunchKernelEx(&config, forms.framed_kernels[plan.form], f, c, steps,
                                  surface));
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
    const auto [tiles, framed] = resident_plan<Real>(grid);
    return framed  ? framed_layout(forms, *framed, grid.n)
           : tiles ? tile_layout(forms, *tiles)
                   : band_layout(grid, grid.n);
  }

  template <class Real>
  static KernelLayout tile_layout(const Forms<Real>& forms, const TilePlan& plan) {
    KernelLayout tile{{"v5_tiles.cuh", "v5_row.cuh", "v5_lane.cuh", "cell_update.inl"},
                      "tile",
                      plan.width,
                      plan.height,
                      plan.halo_x,
                      plan.depth,
                      plan.depth};
    // A round loads the halo and stores the rim; the rest never leaves the registers.
    const double core = std::max(0, tile.width - 2 * tile.halo_x) *
                        std::max(0, tile.height - 2 * tile.halo_y);
    tile.values_moved =
        2 * (tile.area_with_halo() - core) / (tile.width * tile.height * plan.depth);
    tile.resources =
        resources_of(forms.tile_kernels[plan.form], plan.warps * lanes,
                     plan.warps * forms.tiles[plan.form].shared_bytes_a_warp);
    return tile;
  }

  template <class Real>
  static KernelLayout framed_layout(const Forms<Real>& forms, const FramedPlan& plan,
                                    int n) {
    const auto& [patch, shared_bytes] = forms.framed[plan.form];
    KernelLayout tile{{"v5_framed_tiles.cuh", "v5_patch.cuh", "v5_frame.cuh",
                       "v5_row.cuh", "cell_update.inl"},
                      "tile",
                      n / plan.tiles.x,
                      n / plan.tiles.y};
    tile.stays_on_chip = true;
    for (int x = 0; x < plan.tiles.x; ++x)
      tile.rights.push_back(TileSpan::of(x, plan.tiles.x, n, patch.columns).end());
    for (int y = 0; y < plan.tiles.y; ++y)
      tile.bottoms.push_back(TileSpan::of(y, plan.tiles.y, n, patch.rows).end());
    // Across each border between tiles, two messages of two values are sent and
    // fetched.
    tile.values_moved = 8.0 * (plan.tiles.x + plan.tiles.y - 2) / n;
    tile.resources =
        resources_of(forms.framed_kernels[plan.form], patch.threads, shared_bytes);
    return tile;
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
    if (compensates(grid)) strip.sources.emplace_back("v5_compensated.cuh");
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
std::unique_ptr<Stepper> make_v5(const Setup& setup) {
  return std::make_unique<StepperOf<V5>>(gpu::device(),
                                         setup.get(compensation_option) != 0);
}
std::unique_ptr<BandKernel> make_v5_bands(const gpu::Device& card) {
  return std::make_unique<BandKernelOf<V5>>(card);
}

}  // namespace rotor::cardiac
