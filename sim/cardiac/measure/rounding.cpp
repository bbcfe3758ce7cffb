#include "sim/cardiac/measure/rounding.hpp"

#include "sim/cardiac/simulation/simulation.hpp"

namespace rotor::cardiac {

RoundingError measure_rounding(const Scenario& scenario, const Setup& in_f32,
                               const std::function<void(double)>& progress) {
  Simulation single(scenario, in_f32), exact(scenario, {.precision = Precision::f64});
  constexpr int burst = 1200;
  while (single.advance(burst, scenario.duration) + exact.advance(burst, scenario.duration) > 0) {
    exact.tissue().backend().wait();
    progress(exact.time() / scenario.duration);
  }
  const Tissue one = single.tissue().copy_to(host_backend()), other = exact.tissue().copy_to(host_backend());
  const Grid<float> rounded = one.grid<float>();
  const Grid<double> reference = other.grid<double>();
  Reduction errors;
  for_each_cell({0, 0, scenario.n, scenario.n}, [&](int x, int y) {
    const double error = std::abs(rounded.e[rounded.index(x, y)] - reference.e[reference.index(x, y)]);
    errors.add({error * error, error});
  });
  return {exact.run_state().scheme().dt, errors.max, std::sqrt(errors.sum) / scenario.n};
}

}  // namespace rotor::cardiac
