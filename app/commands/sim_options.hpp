#pragma once

#include <optional>

#include "app/commands/commands.hpp"
#include "sim/flow/heart/split.hpp"

namespace rotor::app {

// What is unset comes from the scenario or the saved state.
struct SimOptions {
  std::string scenario = "classic";
  std::optional<long long> n;
  std::optional<double> duration;
  double plot_interval = 0;
  std::optional<int> threads;
  std::optional<int> px, py;
  bool nocomm = false;
  std::optional<std::string> kernel, precision;
  std::optional<int> block_width, block_height;
  bool emulate = false;
  std::string ghosts;
  bool copy = false;
  flow::Split split;
  std::optional<std::string> png, save, traces;
  bool json = false;
};

void add_sim_options(CLI::App& sim, SimOptions& options);

}  // namespace rotor::app
