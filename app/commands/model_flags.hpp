#pragma once

#include <optional>
#include <string>

#include "sim/cardiac/simulation/simulation.hpp"

// What --model, --dx and --dt do to a scenario.
namespace rotor::app {

struct ModelFlags {
  std::optional<std::string> model;
  std::optional<double> dx;
  std::optional<double> dt;
};

// The named scenario with the model put into it; or without a name, the model's own, in which n adds cells of the same
// size.
cardiac::Scenario scenario_with_flags(const std::optional<std::string>& name, std::optional<long long> n,
                                      const ModelFlags& flags);
// Throws InputError if the grid needs shorter steps.
cardiac::RunState with_time_step(cardiac::RunState run_state, double dt);
// The name for a setup. Throws InputError for a kernel that cannot compute the scenario's model.
std::string kernel_for_flag(const std::string& kernel, const cardiac::Scenario& scenario);

}  // namespace rotor::app
