#pragma once

#include "sim/cell/gpu/kernel_shape.hpp"
#include "sim/gpu/nvrtc.hpp"

namespace rotor::cell {

// CUDA text, and the computation whose uniform values it takes.
struct GeneratedKernel {
  Computation computation;
  KernelShape shape;
  VolumeShape volume_shape;  // in its place, for a volume
  std::string source;

  // What the kernel takes as its Uniforms. Plain numbers are written into the text instead.
  template <class Real>
  std::vector<Real> uniforms(std::span<const double> constants, double dt) const {
    const std::vector<double> values = computation.uniform_values(constants, dt);
    std::vector<Real> passed;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (is_passed(computation.graph[computation.uniforms[i]])) passed.push_back(static_cast<Real>(values[i]));
    }
    if (passed.empty()) passed.push_back(0);
    return passed;
  }
  static bool is_passed(const Node& uniform);
};

// The kernel `advance`. Unless `masked`, a tiled one ignores scars and the stimulus, and is faster.
GeneratedKernel generate_step_kernel(const Model& model, int bytes_per_value, bool masked,
                                     std::optional<KernelShape> shape = {});
// The kernel `evaluate`.
GeneratedKernel generate_variable_kernel(const Model& model, const Variable& variable, int bytes_per_value);
// The same two for a volume.
GeneratedKernel generate_volume_kernel(const Model& model, int bytes_per_value, std::optional<VolumeShape> shape = {});
GeneratedKernel generate_volume_variable_kernel(const Model& model, const Variable& variable, int bytes_per_value);

// Both throw gpu::CompileError. Machine code is kept for the texts that were last asked for, from any thread.
std::shared_ptr<const gpu::MachineCode> compile_cached(const std::string& source, int capability);
std::string compile_to_ptx(const std::string& source, int capability);

// A GPU stepper whose kernels have this shape, to compare it with the one that Rotor chooses.
class Stepper;
std::unique_ptr<Stepper> make_gpu_stepper(ModelPtr model, std::optional<KernelShape> shape,
                                          std::optional<VolumeShape> volume_shape = {});

}  // namespace rotor::cell
