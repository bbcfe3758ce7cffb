// Compiles the versions' host code as plain C++, so that the emulator gets the very launches that the GPU does. This
// file sees copies of their sources in which `kernel<<<shape>>>` reads `launch<Real>("kernel", shape)`; see
// cmake/assignment.cmake.
#include "sim/cardiac/kernels/assignment/emulated.hpp"

#include "sim/cardiac/kernels/block_shape.hpp"
#include "sim/cardiac/kernels/cpu_options.hpp"
#include "support/host.hpp"

namespace rotor::cardiac {
namespace emulated {

// Just enough of CUDA for the kernels to parse. They are never instantiated here: the emulator has their PTX.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define __global__
#define __device__
#define __shared__
struct dim3 {
  dim3(unsigned width, unsigned height = 1) : x(width), y(height) {}
  unsigned x, y;
};
extern const dim3 threadIdx, blockIdx, blockDim;
void __syncthreads();
using std::min;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

thread_local EmulatedLauncher* current_launcher = nullptr;

template <class Real>
auto launch(std::string_view name, dim3 grid, dim3 block, std::size_t shared_bytes = 0) {
  return [=](auto... arguments) {
    current_launcher->launch(fmt::format("{}<{}>", name, sizeof(Real) == 4 ? "float" : "double"),
                             {{int(grid.x), int(grid.y)}, {int(block.x), int(block.y)}, int(shared_bytes)},
                             {current_launcher->argument(arguments)...});
  };
}

#include "sim/cardiac/kernels/assignment/passes.inl"

class Emulated final : public Stepper {
 public:
  Emulated(Version version, const Setup& setup, int threads, const EmulatedLauncher::Watcher& watcher)
      : passes_(version, setup), launcher_(threads, watcher) {}

  void advance(Tissue& tissue, const Scheme& scheme, int steps, Surface /*surface*/) override {
    current_launcher = &launcher_;
    tissue.step_with([&](auto& f) {
      map_arrays(f, tissue);
      passes_.begin(f);
      while (steps > 0) {
        steps -= passes_.take(f, scheme, steps);
        map_arrays(f, tissue);
      }
    });
  }

  KernelLayout layout(const Tissue& tissue) const override {
    return with_real(tissue.precision(), [&]<class Real>(Real) { return passes_.layout(tissue.grid<Real>()); });
  }

 private:
  // By the names that the next pass has for them.
  template <class Real>
  void map_arrays(const Fields<Real>& f, const Tissue& tissue) {
    const bool r_in_place = passes_.version != Version::v4t;
    launcher_.unmap_all();
    launcher_.map("E", f.e_next, tissue);
    launcher_.map("E_prev", f.e, tissue);
    launcher_.map("R", r_in_place ? f.r : f.r_next, tissue);
    launcher_.map("R_prev", r_in_place ? f.r_next : f.r, tissue);
    launcher_.map("scar", f.scar, tissue);
  }

  Passes passes_;
  EmulatedLauncher launcher_;
};

}  // namespace emulated

std::unique_ptr<Stepper> make_emulated(Version version, const Setup& setup) {
  const int threads = setup.get(threads_option) > 0 ? setup.get(threads_option) : available_threads();
  return std::make_unique<emulated::Emulated>(version, setup, threads, nullptr);
}

std::unique_ptr<Stepper> make_watched(Version version, const Setup& setup, const EmulatedLauncher::Watcher& watcher) {
  return std::make_unique<emulated::Emulated>(version, setup, 1, watcher);
}

}  // namespace rotor::cardiac
