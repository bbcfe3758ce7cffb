#include "sim/cardiac/kernels/cpu_options.hpp"
#include "sim/cardiac/kernels/cpu_strip.hpp"
#include "sim/cardiac/kernels/kernel_table.hpp"
#include "sim/cardiac/kernels/kernels.hpp"
#include "support/flush_denormals.hpp"
#include "support/thread_team.hpp"

// Cuts the tissue into strips and hands them to threads.
namespace rotor::cardiac {
namespace {

class Cpu {
 public:
  explicit Cpu(const Setup& setup)
      : strip_bytes_(setup.get(strip_options.across)),
        depth_(setup.get(strip_options.down)),
        team_(threads_used(setup)),
        scratch_(team_.size()) {}

  template <class Real>
  void advance(Fields<Real>& f, const Scheme& scheme, int steps, Surface /*surface*/) {
    const Coefficients<Real> c = fold<Real>(scheme);
    for (const int depth = depth_for(f.n); steps > 0; steps -= depth) {
      advance_band(f, c, {0, 0, f.n, f.n}, std::min(steps, depth), nullptr);
      f.swap();
    }
  }

  template <class Real>
  void advance_band(const Fields<Real>& f, const Coefficients<Real>& c, Area part,
                    int steps, CUstream_st* /*stream*/) {
    const int columns = part.right - part.left, rows = part.bottom - part.top;
    const int width = strip_width<Real>(columns), across = divide_up(columns, width);
    const int height = strip_height(rows, across, depth_for(f.n));
    team_.for_each(across * divide_up(rows, height), [&](int strip, int member) {
      const FlushDenormals flush;
      const int left = part.left + strip % across * width;
      const int top = part.top + strip / across * height;
      const Area area{left, top, std::min(left + width, part.right),
                      std::min(top + height, part.bottom)};
      StripPipeline<Real>(f, area, steps, scratch_[member]).run(c);
    });
  }

  template <class Real>
  KernelLayout layout(const Grid<Real>& grid) const {
    return band_layout(grid, grid.n);
  }

  template <class Real>
  KernelLayout band_layout(const Grid<Real>& grid, int rows) const {
    const int n = grid.n, depth = depth_for(n), width = strip_width<Real>(n);
    KernelLayout cut{{"cpu_strip.hpp", "cpu_row.cpp", "cell_update.inl"},
                     "strip",
                     width,
                     strip_height(rows, divide_up(n, width), depth),
                     depth,
                     depth,
                     depth};
    // Only the borders between strips have halos.
    const auto loaded = [&](int cells, int piece) {
      return 1 + 2.0 * depth * (divide_up(cells, piece) - 1) / cells;
    };
    cut.values_moved = 2 * (loaded(n, width) * loaded(n, cut.height) + 1) / depth;
    return cut;
  }

 private:
  int depth_for(int n) const { return std::min(depth_, n - 1); }

  template <class Real>
  int strip_width(int n) const {
    return divide_up(n, divide_up(n, strip_bytes_ / static_cast<int>(sizeof(Real))));
  }

  // Tall strips spend least on halo rows, but every thread should have work until the
  // end.
  int strip_height(int rows, int across, int depth) const {
    constexpr int tallest = 512;
    const auto cost = [&](int down) {
      return divide_up(across * down, team_.size()) *
             (divide_up(rows, down) + 2 * depth);
    };
    const int fewest = divide_up(rows, tallest),
              most = std::max(fewest, std::min(fewest + team_.size(), rows / 16));
    int best = fewest;
    for (int down = fewest; down <= most; ++down) {
      if (cost(down) < cost(best)) best = down;
    }
    return divide_up(rows, best);
  }

  int strip_bytes_;
  int depth_;
  ThreadTeam team_;
  std::vector<Memory> scratch_;
};

}  // namespace

std::unique_ptr<Stepper> make_cpu(const Setup& setup) {
  return std::make_unique<StepperOf<Cpu>>(setup);
}

std::unique_ptr<BandKernel> make_cpu_bands(Setup setup) {
  setup.kernel = "cpu";
  return std::make_unique<BandKernelOf<Cpu>>(setup);
}

}  // namespace rotor::cardiac
