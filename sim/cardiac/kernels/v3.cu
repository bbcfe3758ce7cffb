#include "sim/cardiac/kernels/launch.cuh"

namespace rotor::cardiac {
namespace {

// v3: v2 with E and R in temporaries. All loads start together, and each value is
// stored once.
template <class Real>
__global__ void step(Fields<Real> f, Coefficients<Real> c) {
  const int x = thread_x(), y = thread_y();
  if (x >= f.n || y >= f.n) return;
  const auto i = f.index(x, y);
  const auto west = f.index(f.before(x), y), east = f.index(f.after(x), y);
  const auto north = f.index(x, f.before(y)), south = f.index(x, f.after(y));

  Real e = f.e[i], r = f.r[i];
  e = diffuse(c, f.scar_code(i), e, f.e[west], f.e[east], f.e[north], f.e[south]);
  e = excite(c, e, r);
  r = recover(c, e, r);
  f.e_next[i] = e;
  f.r[i] = r;
}

struct V3 {
  BlockShape block;

  template <class Real>
  void advance(Fields<Real>& f, const Scheme& scheme, int steps,
               Surface /*surface*/) const {
    const Coefficients<Real> c = fold<Real>(scheme);
    for (; steps > 0; --steps) {
      launch(step<Real>, f.n, f.n, block, 0, f, c);
      f.swap_e();
    }
  }

  template <class Real>
  Anatomy anatomy(const Grid<Real>& /*grid*/) const {
    return block_anatomy("v3.cu", step<Real>, block);
  }
};

}  // namespace

std::unique_ptr<Stepper> make_v3(const Setup& setup) {
  return std::make_unique<StepperOf<V3>>(setup.block);
}

}  // namespace rotor::cardiac
