#include "rotor_build.hpp"
#include "sim/cardiac/kernels/block_shape.hpp"
#include "sim/cardiac/kernels/cpu_options.hpp"
#include "sim/cardiac/kernels/kernel_table.hpp"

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

std::vector<KernelInfo> built_in_kernels() {
  // clang-format off
  return {
      {"serial", "Plain loops",
       "One thread walks the grid, once for diffusion and once for the reactions.",
       ROTOR_ON_HOST(make_serial)},
      {"cpu", "Threads and SIMD",
       "Every core takes strips of the tissue through several steps while they are in its cache, a vector of cells at "
       "a time.",
       ROTOR_ON_HOST(make_cpu), &strip_options, {&threads_option}},
      {"v1", "A kernel for each loop",
       "Each loop of the serial code becomes a kernel with a thread for each cell: four launches a step.",
       ROTOR_ON_GPU(make_v1), &block_options},
      {"v2", "Fused",
       "The four kernels become one, so a step is one launch and its stages meet in the cache.",
       ROTOR_ON_GPU(make_v2), &block_options},
      {"v3", "Temporaries",
       "E and R stay in registers between the stages: each is loaded once and stored once.",
       ROTOR_ON_GPU(make_v3), &block_options},
      {"v4", "Shared-memory tile",
       "A block copies its tile and a halo into shared memory and reads neighbours there. Where the cache did that "
       "already, nothing is gained.",
       ROTOR_ON_GPU(make_v4), &block_options, {}, true},
      {"v5", "Many steps a launch",
       "Cells stay in registers for many steps between trips to memory. The price is a wide halo that is computed twice.",
       ROTOR_ON_GPU(make_v5), nullptr, {}, true},
  };
  // clang-format on
}

}  // namespace rotor::cardiac
