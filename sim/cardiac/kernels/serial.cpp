#include "sim/cardiac/kernels/kernels.hpp"
#include "support/flush_denormals.hpp"

namespace rotor::cardiac {
namespace {

// The reference and the baseline: the equations as written, on one thread.
template <class Real>
void step(const Fields<Real> f, const Scheme& scheme) {
  const Parameters& p = scheme.parameters;
  const Real a = p.a, b = p.b, kk = p.kk, m1 = p.m1, m2 = p.m2, epsilon = p.epsilon;
  const Real dt = scheme.dt, alpha = scheme.alpha;
  const int n = f.n;

  for (int i = 0; i < n; ++i) {
    f.e[f.index(-1, i)] = f.e[f.index(1, i)];
    f.e[f.index(n, i)] = f.e[f.index(n - 2, i)];
    f.e[f.index(i, -1)] = f.e[f.index(i, 1)];
    f.e[f.index(i, n)] = f.e[f.index(i, n - 2)];
  }

  for (int y = 0; y < n; ++y) {
    for (int x = 0; x < n; ++x) {
      const auto i = f.index(x, y);
      const Real neighbours =
          f.e[i + 1] + f.e[i - 1] + f.e[i + f.pitch] + f.e[i - f.pitch];
      f.e_next[i] =
          f.is_scar(i) ? 0 : f.e[i] + alpha * (neighbours - f.scar_code(i) * f.e[i]);
    }
  }

  for (int y = 0; y < n; ++y) {
    for (int x = 0; x < n; ++x) {
      const auto i = f.index(x, y);
      Real e = f.e_next[i];
      const Real r = f.r[i];
      e = e - dt * (kk * e * (e - a) * (e - 1) + e * r);
      f.r[i] = r + dt * (epsilon + m1 * r / (e + m2)) * (-r - kk * e * (e - b - 1));
      f.e_next[i] = e;
    }
  }
}

struct Serial {
  template <class Real>
  void advance(Fields<Real>& f, const Scheme& scheme, int steps,
               Surface /*surface*/) const {
    const FlushDenormals flush;
    for (; steps > 0; --steps) {
      step(f, scheme);
      f.swap_e();
    }
  }

  template <class Real>
  KernelLayout layout(const Grid<Real>& grid) const {
    return {.sources = {"serial.cpp"},
            .unit = "loop",
            .width = grid.n,
            .height = grid.n,
            .values_moved = 6};
  }
};

}  // namespace

std::unique_ptr<Stepper> make_serial(const Setup& /*setup*/) {
  return std::make_unique<StepperOf<Serial>>();
}

}  // namespace rotor::cardiac
