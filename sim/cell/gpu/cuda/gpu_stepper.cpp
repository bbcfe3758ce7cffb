#include <algorithm>

#include "sim/cell/gpu/generator.hpp"
#include "sim/cell/kernels/pass.hpp"
#include "sim/cell/stepper_of.hpp"
#include "sim/gpu/library.hpp"

namespace rotor::cell {
namespace {

class LoadedKernel {
 public:
  LoadedKernel(GeneratedKernel given, const char* name)
      : generated(std::move(given)),
        library_(*compile_cached(generated.source, gpu::device().capability)),
        kernel_(library_.kernel(name)) {}

  const GeneratedKernel generated;

  // `output` points to the kernel's second argument. With `overlapped`, the kernel itself waits for the one before.
  template <class Real>
  void launch(const Sheet<Real>& sheet, const void* output, const std::vector<Real>& uniforms, const Step& step,
              int steps, bool overlapped) const {
    const Pass<Real> pass{
        sheet.scar, sheet.paced, step.time, step.dt, static_cast<Real>(step.alpha), static_cast<Real>(step.pace),
        sheet.n,    sheet.pitch, steps};
    const auto [across, down] = generated.shape.grid(sheet.n, steps, sizeof(Real));
    queue(dim3(across, down), generated.shape.threads,
          {static_cast<const void*>(sheet.states.data()), output, uniforms.data(), &pass}, overlapped);
  }

  template <class Real>
  void launch(const Volume<Real>& volume, Real* output, const std::vector<Real>& uniforms, const Step& step,
              bool overlapped) const {
    VolumePass<Real> pass = volume.pass(step);
    pass.multiprocessors = gpu::device().multiprocessors;
    queue(generated.volume_shape.grid(pass.segment_count), generated.volume_shape.threads,
          {static_cast<const void*>(volume.states.data()), static_cast<const void*>(&output), uniforms.data(), &pass},
          overlapped);
  }

 private:
  void queue(dim3 blocks, int threads, std::array<const void*, 4> arguments, bool overlapped) const {
    cudaLaunchAttribute overlap{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
    overlap.val.programmaticStreamSerializationAllowed = 1;
    const unsigned attributes = overlapped && gpu::device().capability >= 90 ? 1 : 0;
    const cudaLaunchConfig_t config{blocks, dim3(threads), 0, cudaStreamPerThread, &overlap, attributes};
    ROTOR_CUDA(cudaLaunchKernelExC(&config, kernel_, const_cast<void**>(arguments.data())));
  }

  gpu::Library library_;
  cudaKernel_t kernel_;
};

class GpuStepper {
 public:
  GpuStepper(ModelPtr model, std::optional<KernelShape> shape, std::optional<VolumeShape> volume_shape)
      : model_(std::move(model)), volume_shape_(volume_shape) {
    model_->require_potential();
    const Computation update = cell_update(*model_, false);
    for (const int bytes : {4, 8}) shapes_[bytes] = shape ? *shape : choose_shape(update, bytes);
  }

  int steps_per_pass(int n, int bytes_per_value) const { return std::min(shapes_.at(bytes_per_value).steps, n - 1); }

  template <class Real>
  void advance(Sheet<Real>& sheet, Step step, int steps) {
    constexpr int bytes = sizeof(Real);
    const bool masked = sheet.scar != nullptr || sheet.paced != nullptr;
    std::optional<LoadedKernel>& kernel = step_kernels_[{bytes, masked}];
    if (!kernel) kernel.emplace(generate_step_kernel(*model_, bytes, masked, shapes_[bytes]), "advance");
    const std::vector<Real> uniforms = kernel->generated.template uniforms<Real>(step.constants, step.dt);
    const double start = step.time;
    for (int done = 0, depth = 0; done < steps; done += depth) {
      depth = std::min(steps - done, steps_per_pass(sheet.n, bytes));
      step.time = start + done * step.dt;
      kernel->launch(sheet, static_cast<const void*>(sheet.next.data()), uniforms, step, depth, done != 0);
      std::swap(sheet.states, sheet.next);
    }
  }

  template <class Real>
  void evaluate(const Sheet<Real>& sheet, const Step& step, const Variable& variable, Real* out) {
    constexpr int bytes = sizeof(Real);
    std::optional<LoadedKernel>& kernel = variable_kernels_[{bytes, variable.node}];
    if (!kernel) kernel.emplace(generate_variable_kernel(*model_, variable, bytes), "evaluate");
    kernel->launch(sheet, static_cast<const void*>(&out),
                   kernel->generated.template uniforms<Real>(step.constants, step.dt), step, 1, false);
  }

  template <class Real>
  void advance(Volume<Real>& volume, Step step, int steps) {
    std::optional<LoadedKernel>& kernel = volume_kernels_[sizeof(Real)];
    if (!kernel) kernel.emplace(generate_volume_kernel(*model_, sizeof(Real), volume_shape_), "advance");
    const std::vector<Real> uniforms = kernel->generated.template uniforms<Real>(step.constants, step.dt);
    const double start = step.time;
    for (int done = 0; done < steps; ++done) {
      step.time = start + done * step.dt;
      kernel->launch(volume, volume.next_potential, uniforms, step, done != 0);
      std::swap(volume.states[model_->require_potential()], volume.next_potential);
    }
  }

  template <class Real>
  void evaluate(const Volume<Real>& volume, const Step& step, const Variable& variable, Real* out) {
    constexpr int bytes = sizeof(Real);
    std::optional<LoadedKernel>& kernel = volume_variable_kernels_[{bytes, variable.node}];
    if (!kernel) kernel.emplace(generate_volume_variable_kernel(*model_, variable, bytes), "evaluate");
    kernel->launch(volume, out, kernel->generated.template uniforms<Real>(step.constants, step.dt), step, false);
  }

 private:
  ModelPtr model_;
  std::optional<VolumeShape> volume_shape_;
  // Each by the bytes of a value.
  std::map<int, KernelShape> shapes_;
  std::map<std::pair<int, bool>, std::optional<LoadedKernel>> step_kernels_;
  std::map<std::pair<int, NodeId>, std::optional<LoadedKernel>> variable_kernels_, volume_variable_kernels_;
  std::map<int, std::optional<LoadedKernel>> volume_kernels_;
};

}  // namespace

std::unique_ptr<Stepper> make_gpu_stepper(ModelPtr model, std::optional<KernelShape> shape,
                                          std::optional<VolumeShape> volume_shape) {
  if (const std::string reason = gpu_unavailable_reason(); !reason.empty())
    refuse("{} cannot run on the GPU: {}", model->name, reason);
  return std::make_unique<StepperOf<GpuStepper>>(std::move(model), shape, volume_shape);
}

}  // namespace rotor::cell
