#pragma once

#include "app/commands/commands.hpp"
#include "sim/membrane/family.hpp"

namespace rotor::app {

constexpr int psys_json_version = 1;

struct PsysOptions {
  std::string file;
  std::string family = membrane::families_taking(membrane::formula_input)[0]->name;
  std::map<const membrane::InputType*, std::optional<std::string>> inputs;
  std::vector<std::string> settings;
  std::string engine;
  std::string device;
  std::optional<std::int64_t> steps;
  std::optional<std::int64_t> runs;
  std::optional<std::uint64_t> seed;
  std::size_t memory = 0;
  int threads = 0;
  bool trace = false;
  bool json = false;

  // For probabilistic models.
  std::optional<int> rounds;
  std::optional<std::int64_t> every;
  std::optional<std::string> populations;
  std::optional<std::string> csv;
};

// One run of a spiking system.
void run_spiking(const PsysOptions& options, const Console& console, const membrane::Problem& problem);
// Means and spreads: of a probabilistic model, or of any other under as many seeds as there are runs.
void run_many(const PsysOptions& options, const Console& console, const membrane::SharedProblem& problem);

// `rotor bench spiking` and `rotor bench populations`.
void add_model_bench_commands(CLI::App& bench, const Console& console);

}  // namespace rotor::app
