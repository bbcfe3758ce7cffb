#pragma once

#include "sim/cardiac/live/beats.hpp"
#include "sim/cardiac/model/cell_model.hpp"
#include "tests/sim/cardiac/fixtures.hpp"

namespace rotor::cardiac {

// Runs a test once interpreted and once generated.
class EveryPlace : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == generated_kernel().name)
      SKIP_GPU_TEST_IF(generated_kernel().unavailable_reason(), "a GPU and NVRTC");
  }
  static cardiac::Setup setup(Precision precision = Precision::f32) { return {setup_name_of(GetParam()), precision}; }
};

#define FOR_EVERY_PLACE(Suite) \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("interpreted", "generated"), test_name_of)

// A resting sheet of a built-in model, with its usual cells.
inline Scenario resting(const std::string& model, int n) {
  return parse_scenario(fmt::format("version = 2\nn = {}\nmodel.name = '{}'\nstart.kind = 'rest'", n, model), "test");
}

inline std::string replaced(std::string text, std::string_view old, std::string_view with) {
  return text.replace(text.find(old), old.size(), with);
}

// Runs it, and gives the beats at each probe.
inline std::vector<std::vector<Beat>> beats_until(Simulation& simulation, double end) {
  const Scenario& scenario = simulation.scenario();
  std::vector<Sample> samples;
  while (simulation.time() < end) {
    run_until(simulation, simulation.time() + 0.1 * scenario.scales().time);
    samples.push_back(sample_of(simulation.time(), simulation.signals(), scenario.probes.size()));
  }
  std::vector<std::vector<Beat>> beats(scenario.probes.size());
  for (int probe = 0; probe < std::ssize(beats); ++probe) beats[probe] = find_beats(samples, probe, scenario);
  return beats;
}

}  // namespace rotor::cardiac
