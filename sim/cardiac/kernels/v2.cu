#include "sim/cardiac/kernels/launch.cuh"

namespace rotor::cardiac {
namespace {

// v2: v1's four kernels in one. A thread cannot wait for another block to fill ghost
// cells, so it mirrors its own indices. The stages still hand their results on through
// global memory.
template <class Real>
__global__ void step(Fields<Real> f, Coefficients<Real> c) {
  const int x = thread_x(), y = thread_y();
  if (x >= f.n || y >= f.n) return;
  const auto i = f.index(x, y);
  const auto west = f.index(f.before(x), y), east = f.index(f.after(x), y);
  const auto north = f.index(x, f.before(y)), south = f.index(x, f.after(y));

  f.e_next[i] =
      diffuse(c, f.scar_code(i), f.e[i], f.e[west], f.e[east], f.e[north], f.e[south]);
  f.e_next[i] = excite(c, f.e_next[i], f.r[i]);
  f.r[i] = recover(c, f.e_next[i], f.r[i]);
}

}  // namespace

std::unique_ptr<Stepper> make_v2(const Setup& setup) {
  return make_fused("v2.cu", BlockShape::of(setup), step<float>, step<double>);
}

}  // namespace rotor::cardiac
