#pragma once

#include <optional>

#include "app/commands/commands.hpp"
#include "app/commands/model_flags.hpp"
#include "sim/check/options.hpp"
#include "sim/flow/heart/split.hpp"

namespace rotor::app {

// What is unset comes from the scenario or the saved state.
struct SimOptions {
  std::optional<std::string> scenario;
  ModelFlags model;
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
  bool compensate = false;
  flow::Split split;
  check::Options guesses;  // about a user's kernel
  std::optional<std::string> png, save, traces, vtk, figure, timeline;
  std::vector<double> times;
  std::string field;
  bool json = false;
};

void add_sim_options(CLI::App& sim, SimOptions& options);

}  // namespace rotor::app
