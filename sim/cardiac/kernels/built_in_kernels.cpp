#include "rotor_build.hpp"
#include "sim/cardiac/kernels/assignment/version.hpp"
#include "sim/cardiac/kernels/block_shape.hpp"
#include "sim/cardiac/kernels/cpu_options.hpp"
#include "sim/cardiac/kernels/kernel_table.hpp"
#include "sim/cardiac/kernels/v5_options.hpp"

// A kernel's back end and the function in its own file that makes it.
#define ROTOR_ON(backend, make)                  \
  &backend(), [](const Setup& setup) {           \
    std::unique_ptr<Stepper> make(const Setup&); \
    return make(setup);                          \
  }
#define ROTOR_ON_HOST(make) ROTOR_ON(host_backend, make)
#if ROTOR_HAS_CUDA
#define ROTOR_ON_GPU(make) ROTOR_ON(gpu_backend, make)
#else
#define ROTOR_ON_GPU(make) &gpu_backend(), nullptr
#endif

namespace rotor::cardiac {
namespace {

KernelInfo made_from(const char* earlier, const std::string& source,
                     KernelInfo kernel) {
  kernel.builds_on = earlier;
  kernel.source = source;
  return kernel;
}

KernelInfo on_gpu(Version version, const char* earlier, const char* title,
                  const char* idea) {
  KernelInfo kernel{version_names[int(version)], title, idea, &gpu_backend()};
#if ROTOR_HAS_CUDA
  kernel.make = [version](const Setup& setup) { return make_on_gpu(version, setup); };
#endif
  if (version != Version::v4t) {
    kernel.shape = &block_options;
    kernel.options = {version == Version::v1 ? &v1_ghost_launch_option
                                             : &ghost_launch_option};
  }
  kernel.options.push_back(&copy_option);
  return made_from(earlier, kernel.name + ".cu", kernel);
}

KernelInfo emulated(Version version, KernelInfo kernel) {
  kernel.emulates = kernel.name;
  kernel.name += "-emulated";
  kernel.backend = &host_backend();
  kernel.make = [version](const Setup& setup) { return make_emulated(version, setup); };
  std::erase(kernel.options, &copy_option);
  kernel.options.push_back(&threads_option);
  kernel.benchmarked_by_default = false;
  kernel.missing_requirement = [](Precision) { return emulation_unavailable_reason(); };
  return kernel;
}

}  // namespace

std::vector<KernelInfo> built_in_kernels() {
  // clang-format off
  std::vector<KernelInfo> kernels{
      made_from("", "serial.cpp",
                {"serial", "Plain loops",
                 "One thread walks the grid, once for diffusion and once for the reactions.",
                 ROTOR_ON_HOST(make_serial)}),
      made_from("serial", "cpu_strip.hpp",
                {"cpu", "Threads and SIMD",
                 "Every core takes strips of the tissue through several steps while they are in its cache, a vector of "
                 "cells at a time.",
                 ROTOR_ON_HOST(make_cpu), &strip_options, {&threads_option}}),
      on_gpu(Version::v1, "serial", "A kernel for each loop",
             "Each loop of the serial code becomes a kernel with a thread for each cell: four launches a step."),
      on_gpu(Version::v2, "v1", "Fused",
             "The four kernels become one, so a step is one launch and its stages meet in the cache."),
      on_gpu(Version::v3, "v2", "Temporaries",
             "E and R stay in registers between the stages: each is loaded once and stored once."),
      on_gpu(Version::v4, "v3", "Shared-memory tile",
             "A block copies its tile and a halo into shared memory and reads neighbours there. Where the cache did "
             "that already, nothing is gained."),
      on_gpu(Version::v4t, "v4", "Four steps a launch",
             "The tile takes four steps for one trip to memory. Each step spoils a ring of it, so tiles overlap."),
      made_from("v4t", "v5_tiles.cuh",
                {"v5", "Many steps a launch",
                 "Cells stay in registers for many steps between trips to memory. The price is a wide halo that is "
                 "computed twice, or a message between tiles at every step.",
                 ROTOR_ON_GPU(make_v5), nullptr, {&compensation_option}, true}),
  };
  // clang-format on
  for (int i = 0; i < std::ssize(version_names); ++i) {
    kernels.push_back(emulated(
        Version(i), *std::ranges::find(kernels, version_names[i], &KernelInfo::name)));
  }
  return kernels;
}

}  // namespace rotor::cardiac
