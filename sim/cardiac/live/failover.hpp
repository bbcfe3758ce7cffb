#pragma once

#include "sim/cardiac/simulation/simulation.hpp"

namespace rotor::cardiac {

// Moves a simulation to the CPU after the GPU has failed. Returns false if its wave was lost, so that it starts again.
inline bool fall_back_to_cpu(Simulation& simulation) {
  Setup setup = simulation.setup();
  setup.kernel = "cpu";
  try {
    simulation.set_setup(setup);
    return true;
  } catch (const std::runtime_error&) {
    constexpr int max_comfortable_grid = 1024;
    Scenario scenario = simulation.scenario();
    scenario.n = std::min(scenario.n, scenario.model ? max_comfortable_grid / 2 : max_comfortable_grid);
    if (scenario.anatomy) scenario.n = cpu_grid_for(*scenario.anatomy, scenario.n);
    simulation = Simulation(scenario, setup);
    return false;
  }
}

}  // namespace rotor::cardiac
