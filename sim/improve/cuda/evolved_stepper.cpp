#include "sim/improve/cuda/evolved_stepper.hpp"

#include <mutex>

#include "sim/improve/evaluation/cuda/loaded_kernel.hpp"
#include "sim/improve/evaluation/program.hpp"
#include "sim/improve/saved_kernel.hpp"
#include "support/error.hpp"

namespace rotor::improve {
namespace {
using namespace cardiac;

// Every change of scenario or setup makes a new stepper, which should not wait for the compiler again.
gpu::MachineCode compile_once(const std::string& program) {
  static std::mutex mutex;
  static std::map<std::string, gpu::MachineCode> compiled;
  const std::scoped_lock lock(mutex);
  if (!compiled.contains(program)) compiled[program] = compile_program(program, gpu::device().capability);
  return compiled[program];
}

class Evolved {
 public:
  explicit Evolved(const KernelSource& source)
      : plain_(binary_of(source, false)),
        scarred_(binary_of(source, true)),
        text_(std::make_shared<std::string>(program_text(source))) {}

  template <class Real>
  void advance(Fields<Real>& f, const Scheme& scheme, int steps, Surface /*surface*/) const {
    (f.scar != nullptr ? scarred_ : plain_).advance(f, scheme, steps);
  }

  template <class Real>
  KernelLayout layout(const Grid<Real>& grid) const {
    const LoadedKernel& kernel = grid.scar != nullptr ? scarred_ : plain_;
    const Geometry& launch = kernel.launch();
    KernelLayout tile{{"evolved.cu", "cell_update.inl"},
                      "tile",
                      launch.kept_width(),
                      launch.kept_height(),
                      launch.halo_x + 1,
                      launch.halo_y + 1,
                      launch.steps};
    // Only E is loaded in the ring.
    const double held = launch.width * launch.height;
    tile.values_moved = ((tile.area_with_halo() + held) / (tile.width * tile.height) + 2) / launch.steps;
    tile.resources = kernel.resources();
    tile.main_text = text_;
    return tile;
  }

 private:
  static Binary binary_of(const KernelSource& source, bool scars) {
    return {compile_once(program_text(source, {.scars = scars})), source.launch};
  }

  LoadedKernel plain_, scarred_;
  std::shared_ptr<const std::string> text_;
};

}  // namespace

std::unique_ptr<Stepper> make_evolved_stepper(const std::filesystem::path& file, Precision precision) {
  const SavedKernel saved = read_kernel(file);
  if (saved.precision != precision || !Target::this_gpu(precision).admits(saved.switches)) {
    refuse("{} does not suit this GPU in {}", file.string(), name_of(precision));
  }
  try {
    return std::make_unique<StepperOf<Evolved>>(source_of(saved.switches, saved.body, precision));
  } catch (const gpu::CompileError& error) {
    refuse("{} does not compile: {:.300}", file.string(), error.what());
  }
}

}  // namespace rotor::improve
