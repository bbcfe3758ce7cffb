#include "sim/improve/evolved_kernel.hpp"

#include "rotor_build.hpp"
#include "sim/cardiac/kernels/kernel_table.hpp"
#include "sim/gpu/device.hpp"
#include "sim/gpu/nvrtc.hpp"
#include "sim/improve/cuda/evolved_stepper.hpp"
#include "sim/improve/saved_kernel.hpp"
#include "support/error.hpp"

namespace rotor::improve {
namespace {

std::string missing_requirement(cardiac::Precision precision) {
  if (newest_saved_kernel(gpu::device().name, precision).empty()) {
    return fmt::format("none has been evolved for this GPU in {} yet; use the Evolution panel or 'rotor improve'",
                       name_of(precision));
  }
  return gpu::nvrtc_unavailable_reason();
}

}  // namespace

void register_evolved_kernel() {
  cardiac::KernelInfo version{
      .name = evolved_kernel_name,
      .title = "Found by a search",
      .idea = "What the latest search on this GPU made of v4, by moving switches and editing lines.",
      .backend = &cardiac::gpu_backend(),
      .benchmarked_by_default = false,
      .missing_requirement = missing_requirement};
#if ROTOR_HAS_CUDA
  version.make = [](const cardiac::Setup& setup) {
    return make_evolved_stepper(newest_saved_kernel(gpu::device().name, setup.precision), setup.precision);
  };
#endif
  cardiac::register_kernel(version);
}

}  // namespace rotor::improve
