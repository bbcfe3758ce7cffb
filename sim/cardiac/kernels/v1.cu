#include "sim/cardiac/kernels/launch.cuh"

namespace rotor::cardiac {
namespace {

// v1: each loop of the serial code is a kernel, and all they share is global memory.
template <class Real>
__global__ void mirror_edges(Fields<Real> f) {
  const int i = thread_x(), n = f.n;
  if (i >= n) return;
  f.e[f.index(-1, i)] = f.e[f.index(1, i)];
  f.e[f.index(n, i)] = f.e[f.index(n - 2, i)];
  f.e[f.index(i, -1)] = f.e[f.index(i, 1)];
  f.e[f.index(i, n)] = f.e[f.index(i, n - 2)];
}

template <class Real>
__global__ void solve_pde(Fields<Real> f, Coefficients<Real> c) {
  const int x = thread_x(), y = thread_y();
  if (x >= f.n || y >= f.n) return;
  const auto i = f.index(x, y);
  f.e_next[i] = diffuse(c, f.scar_code(i), f.e[i], f.e[i - 1], f.e[i + 1],
                        f.e[i - f.pitch], f.e[i + f.pitch]);
}

template <class Real>
__global__ void solve_e(Fields<Real> f, Coefficients<Real> c) {
  const int x = thread_x(), y = thread_y();
  if (x >= f.n || y >= f.n) return;
  const auto i = f.index(x, y);
  f.e_next[i] = excite(c, f.e_next[i], f.r[i]);
}

template <class Real>
__global__ void solve_r(Fields<Real> f, Coefficients<Real> c) {
  const int x = thread_x(), y = thread_y();
  if (x >= f.n || y >= f.n) return;
  const auto i = f.index(x, y);
  f.r[i] = recover(c, f.e_next[i], f.r[i]);
}

struct V1 {
  BlockShape block;

  template <class Real>
  void advance(Fields<Real>& f, const Scheme& scheme, int steps,
               Surface /*surface*/) const {
    const Coefficients<Real> c = fold<Real>(scheme);
    for (; steps > 0; --steps) {
      launch(mirror_edges<Real>, f.n, 1, {block.width * block.height, 1}, 0, f);
      launch(solve_pde<Real>, f.n, f.n, block, 0, f, c);
      launch(solve_e<Real>, f.n, f.n, block, 0, f, c);
      launch(solve_r<Real>, f.n, f.n, block, 0, f, c);
      f.swap_e();
    }
  }

  template <class Real>
  KernelLayout layout(const Grid<Real>& /*grid*/) const {
    KernelLayout result = block_layout("v1.cu", solve_pde<Real>, block);
    result.values_moved = 2 + 3 + 3;
    return result;
  }
};

}  // namespace

std::unique_ptr<Stepper> make_v1(const Setup& setup) {
  return std::make_unique<StepperOf<V1>>(BlockShape::of(setup));
}

}  // namespace rotor::cardiac
