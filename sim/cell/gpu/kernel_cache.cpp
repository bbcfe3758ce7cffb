#include <algorithm>
#include <future>
#include <list>

#include "rotor_build.hpp"
#include "sim/cell/gpu/generator.hpp"
#include "sim/cell/stepper.hpp"
#include "sim/gpu/device.hpp"
#include "support/synchronized.hpp"

namespace rotor::cell {
namespace {

constexpr std::size_t most_cached_kernels = 128;

// The generator fuses what it wants fused. Left to the compiler, a cell's rounding would depend on its place in a tile.
constexpr std::array options{"--fmad=false"};

using Code = std::shared_ptr<const gpu::MachineCode>;

struct CachedKernel {
  std::string source;
  int capability;
  std::shared_future<Code> code;
};

}  // namespace

Code compile_cached(const std::string& source, int capability) {
  static Synchronized<std::list<CachedKernel>> cache;  // the last used first
  const auto compile = [source, capability] {
    return std::make_shared<const gpu::MachineCode>(
        gpu::compile(source, embedded_under("sim/cell/kernels"), capability, options));
  };
  // The first to ask compiles, outside the lock, and any others wait for it.
  const std::shared_future<Code> code = cache.with([&](std::list<CachedKernel>& kernels) {
    const auto found = std::ranges::find_if(kernels, [&](const CachedKernel& kernel) {
      return kernel.capability == capability && kernel.source == source;
    });
    if (found != kernels.end()) {
      kernels.splice(kernels.begin(), kernels, found);
    } else {
      kernels.push_front({source, capability, std::async(std::launch::deferred, compile)});
      if (kernels.size() > most_cached_kernels) kernels.pop_back();
    }
    return kernels.front().code;
  });
  return code.get();
}

std::string compile_to_ptx(const std::string& source, int capability) {
  return gpu::compile_to_ptx(source, embedded_under("sim/cell/kernels"), capability, options);
}

std::string gpu_unavailable_reason() {
  return gpu::device().available() ? gpu::nvrtc_unavailable_reason() : gpu::device().unavailable_reason;
}

void compile_gpu_kernels(const Model& model, int bytes_per_value, bool for_volume) {
  if (const std::string reason = gpu_unavailable_reason(); !reason.empty()) throw gpu::CompileError(reason);
  if (for_volume) {
    compile_cached(generate_volume_kernel(model, bytes_per_value).source, gpu::device().capability);
    return;
  }
  const auto compile = [&](bool masked) {
    compile_cached(generate_step_kernel(model, bytes_per_value, masked).source, gpu::device().capability);
  };
  std::future<void> masked = std::async(std::launch::async, compile, true);
  compile(false);
  masked.get();
}

std::unique_ptr<Stepper> make_gpu_stepper(ModelPtr model) { return make_gpu_stepper(std::move(model), std::nullopt); }

#if !ROTOR_HAS_CUDA
std::unique_ptr<Stepper> make_gpu_stepper(ModelPtr model, std::optional<KernelShape> /*shape*/,
                                          std::optional<VolumeShape> /*volume_shape*/) {
  refuse("{} cannot run on the GPU: {}", model->name, gpu_unavailable_reason());
}
#endif

}  // namespace rotor::cell
