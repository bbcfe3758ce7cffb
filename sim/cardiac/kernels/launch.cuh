#pragma once

#include <tuple>

#include "sim/cardiac/kernels/block_shape.hpp"
#include "sim/cardiac/kernels/cell.cuh"
#include "sim/cardiac/kernels/cuda/resources.hpp"
#include "sim/cardiac/kernels/kernels.hpp"
#include "sim/gpu/check.hpp"

namespace rotor::cardiac {

// A launch may be only 65535 blocks tall, so a taller grid of blocks is folded into z.
__device__ inline int block_left() { return int(blockIdx.x * blockDim.x); }
__device__ inline int block_top() {
  return int((blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y);
}
__device__ inline int thread_x() { return block_left() + int(threadIdx.x); }
__device__ inline int thread_y() { return block_top() + int(threadIdx.y); }

// Queues a kernel with a thread for each of width x height cells.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), int width, int height, BlockShape block,
            int shared_bytes, const Arguments&... arguments) {
  const int rows = divide_up(height, block.height), folds = divide_up(rows, 65535);
  const dim3 blocks(divide_up(width, block.width), divide_up(rows, folds), folds);
  kernel<<<blocks, dim3(block.width, block.height), shared_bytes,
           cudaStreamPerThread>>>(arguments...);
  ROTOR_CUDA(cudaGetLastError());
}

template <class Kernel>
KernelLayout block_layout(const char* source, Kernel* kernel, BlockShape block,
                          int shared_bytes = 0) {
  return {.sources = {source, "cell_update.inl"},
          .unit = "block",
          .width = block.width,
          .height = block.height,
          .resources = resources_of(kernel, block.width * block.height, shared_bytes)};
}

// Runs a kernel that takes one whole step, writing E to e_next and R in place.
struct Fused {
  template <class Real>
  using Step = void (*)(Fields<Real>, Coefficients<Real>);

  const char* source;
  BlockShape block;
  std::tuple<Step<float>, Step<double>> step;

  template <class Real>
  void advance(Fields<Real>& f, const Scheme& scheme, int steps,
               Surface /*surface*/) const {
    const Coefficients<Real> c = fold<Real>(scheme);
    for (; steps > 0; --steps) {
      launch(std::get<Step<Real>>(step), f.n, f.n, block, 0, f, c);
      f.swap_e();
    }
  }

  template <class Real>
  KernelLayout layout(const Grid<Real>& /*grid*/) const {
    return block_layout(source, std::get<Step<Real>>(step), block);
  }
};

inline std::unique_ptr<Stepper> make_fused(const char* source, BlockShape block,
                                           Fused::Step<float> f32,
                                           Fused::Step<double> f64) {
  return std::make_unique<StepperOf<Fused>>(source, block, std::tuple(f32, f64));
}

}  // namespace rotor::cardiac
