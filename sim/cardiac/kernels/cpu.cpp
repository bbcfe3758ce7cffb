#include <xmmintrin.h>

#include "sim/cardiac/kernel_table.hpp"
#include "sim/cardiac/kernels/cpu_strip.hpp"
#include "sim/cardiac/kernels/kernels.hpp"
#include "support/thread_team.hpp"

// Cuts the tissue into strips and hands them to threads.
namespace rotor::cardiac {
namespace {

// Resting tissue decays into denormal numbers, which are slow.
class FlushDenormals {
 public:
  FlushDenormals() { _mm_setcsr(previous_ | flush_results | flush_inputs); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals() { _mm_setcsr(previous_); }

 private:
  static constexpr unsigned flush_results = 0x8000, flush_inputs = 0x40;
  unsigned previous_ = _mm_getcsr();
};

class Cpu {
 public:
  explicit Cpu(const Setup& setup)
      : strip_(setup.strip), team_(threads_used(setup)), scratch_(team_.size()) {}

  template <class Real>
  void advance(Fields<Real>& f, const Scheme& scheme, int steps, Surface /*surface*/) {
    const Coefficients<Real> c = fold<Real>(scheme);
    const Anatomy cut = anatomy<Real>(f);
    const int across = divide_up(f.n, cut.width);
    for (; steps > 0; steps -= cut.steps_per_pass) {
      team_.for_each(across * divide_up(f.n, cut.height), [&](int strip, int member) {
        const FlushDenormals flush;
        const int left = strip % across * cut.width, top = strip / across * cut.height;
        const Area area{left, top, std::min(left + cut.width, f.n),
                        std::min(top + cut.height, f.n)};
        StripPipeline<Real>(f, area, std::min(steps, cut.steps_per_pass),
                            scratch_[member])
            .run(c);
      });
      f.swap();
    }
  }

  template <class Real>
  Anatomy anatomy(const Grid<Real>& grid) const {
    const int n = grid.n, depth = std::min(strip_.depth, n - 1);
    const int across = divide_up(n, strip_.bytes / static_cast<int>(sizeof(Real)));
    Anatomy cut{{"cpu_strip.hpp", "cpu_row.cpp", "cell_update.inl"},
                "strip",
                divide_up(n, across),
                strip_height(n, across, depth),
                depth,
                depth,
                depth};
    cut.values_moved = cut.values_moved_in_passes();
    return cut;
  }

 private:
  // Tall strips spend least on halo rows, but every thread should have work until the
  // end.
  int strip_height(int n, int across, int depth) const {
    constexpr int tallest = 512;
    const auto cost = [&](int down) {
      return divide_up(across * down, team_.size()) * (divide_up(n, down) + 2 * depth);
    };
    const int fewest = divide_up(n, tallest),
              most = std::max(fewest, std::min(fewest + team_.size(), n / 16));
    int best = fewest;
    for (int down = fewest; down <= most; ++down) {
      if (cost(down) < cost(best)) best = down;
    }
    return divide_up(n, best);
  }

  CacheStrip strip_;
  ThreadTeam team_;
  std::vector<Memory> scratch_;
};

}  // namespace

std::unique_ptr<Stepper> make_cpu(const Setup& setup) {
  return std::make_unique<StepperOf<Cpu>>(setup);
}

}  // namespace rotor::cardiac
