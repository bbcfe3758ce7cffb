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

}  // namespace

std::unique_ptr<Stepper> make_v3(const Setup& setup) {
  return make_fused("v3.cu", BlockShape::of(setup), step<float>, step<double>);
}

}  // namespace rotor::cardiac
