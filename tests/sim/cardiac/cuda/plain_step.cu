#include "tests/sim/cardiac/plain_step.hpp"

#include "sim/cardiac/kernels/cell.cuh"
#include "sim/gpu/check.hpp"

namespace rotor::cardiac {
namespace {

template <class Real>
__global__ void step(Fields<Real> f, Coefficients<Real> c) {
  const int x = int(blockIdx.x * blockDim.x + threadIdx.x), y = int(blockIdx.y);
  if (x >= f.n) return;
  const auto i = f.index(x, y);
  const Real diffused = diffuse(c, f.scar_code(i), f.e[i], f.e[f.index(f.before(x), y)], f.e[f.index(f.after(x), y)],
                                f.e[f.index(x, f.before(y))], f.e[f.index(x, f.after(y))]);
  f.e_next[i] = excite(c, diffused, f.r[i]);
  f.r[i] = recover(c, f.e_next[i], f.r[i]);
}

struct PlainStep {
  template <class Real>
  void advance(Fields<Real>& f, const Scheme& scheme, int steps, Surface /*surface*/) const {
    for (; steps > 0; --steps) {
      step<<<dim3(divide_up(f.n, 128), f.n), 128, 0, cudaStreamPerThread>>>(f, fold<Real>(scheme));
      ROTOR_CUDA(cudaGetLastError());
      f.swap_e();
    }
  }

  template <class Real>
  KernelLayout layout(const Grid<Real>& /*grid*/) const {
    return {};
  }
};

}  // namespace

std::unique_ptr<Stepper> make_plain_step() { return std::make_unique<StepperOf<PlainStep>>(); }

}  // namespace rotor::cardiac
