#pragma once

#include <climits>
#include <cstring>
#include <random>

#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/kernels/block_shape.hpp"
#include "sim/cardiac/kernels/cpu_options.hpp"
#include "sim/cardiac/simulation/simulation.hpp"
#include "tests/helpers/helpers.hpp"

namespace rotor::cardiac {

inline std::vector<std::string> kernel_names() {
  std::vector<std::string> names;
  for (const KernelInfo& kernel : kernel_table()) names.emplace_back(kernel.name);
  return names;
}

// Runs once for each kernel version.
class EveryKernel : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (find_kernel(GetParam()).backend == &gpu_backend()) {
      SKIP_WITHOUT_GPU();
    }
    if (const std::string reason = find_kernel(GetParam()).unavailable_reason(); !reason.empty())
      GTEST_SKIP() << reason;
  }
};

inline std::string test_name_of(const testing::TestParamInfo<std::string>& test) {
  std::string name = test.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

#define FOR_EVERY_KERNEL(Suite) INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(kernel_names()), test_name_of)

inline Scenario classic_on(int n) {
  Scenario scenario = load_scenario("classic");
  scenario.n = n;
  return scenario;
}

inline void run_until(Simulation& simulation, double time) { simulation.advance(LLONG_MAX, time); }
inline std::string bits_of(const Tissue& tissue) { return tissue.copy_to(host_backend()).packed(); }

// Field after field, as doubles.
inline std::vector<double> values_of(const Tissue& tissue) {
  const std::string bytes = tissue.converted(tissue.n(), Precision::f64, host_backend()).packed();
  std::vector<double> values(tissue.fields().names.size() * tissue.cells());
  std::memcpy(values.data(), bytes.data(), values.size() * sizeof(double));
  return values;
}

// NaN if either holds one.
inline double largest_difference(const Tissue& one, const Tissue& other) {
  const std::vector<double> a = values_of(one), b = values_of(other);
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (!(std::abs(a[i] - b[i]) <= largest) && !std::isnan(largest)) largest = std::abs(a[i] - b[i]);
  }
  return largest;
}

// Every cell differs from its neighbours, so a wrong index cannot hide. Scars lie inside and on the edges.
inline Tissue noisy_tissue(int n, Precision precision, bool scars) {
  std::minstd_rand random(n);
  std::vector<double> values(std::size_t{2} * n * n);
  for (double& value : values) value = static_cast<double>(random()) / std::minstd_rand::max();
  Tissue tissue(n, Precision::f64, host_backend());
  tissue.unpack({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)}, false);
  if (scars) {
    tissue.paint({{0, 0.3}, {0.6, 0.9}, 0.02}, Paint::scar);
    tissue.paint(Shape::disc({1, 0}, 0.15), Paint::scar);
    tissue.paint(Shape::disc({0.9, 0.98}, 0.04), Paint::scar);
  }
  return tissue.converted(n, precision, host_backend());
}

inline Tissue stepped(const Tissue& start, Stepper& stepper, const Backend& backend, int steps) {
  Tissue tissue = start.copy_to(backend);
  stepper.advance(tissue, Scheme({}, 0.005), steps, 0);
  return tissue;
}

inline Tissue stepped(const Tissue& start, const Setup& setup, int steps) {
  const KernelInfo& kernel = find_kernel(setup.kernel);
  return stepped(start, *kernel.make(setup), *kernel.backend, steps);
}

}  // namespace rotor::cardiac
