#pragma once

#include "sim/membrane/measurement.hpp"

// The experiment of Martínez-del-Amor et al. on object density. The generic GPU engine pays for every symbol, present
// or not, and the CPU for those that are present; so the fuller the membranes, the more the GPU gains.
namespace rotor::membrane {

struct Experiment {
  static constexpr int usual_variables = 12;

  struct Times {
    double seconds = 0;
    PhaseSeconds phases;
    bool operator==(const Times&) const = default;
  };
  struct Row {
    std::string name;
    EngineKind kind = EngineKind::Generic;
    double density = 0;
    std::int64_t steps = 0;
    std::optional<Times> cpu;  // one thread
    std::optional<Times> gpu;

    std::optional<double> speedup() const {
      return cpu && gpu ? std::optional(cpu->seconds / gpu->seconds) : std::nullopt;
    }
    bool operator==(const Row&) const = default;
  };

  int variables = usual_variables;
  std::string cpu;
  std::string gpu;        // empty if there was none
  std::vector<Row> rows;  // SAT on the specific engine and on the generic one, then the toys from sparse to dense

  bool operator==(const Experiment&) const = default;
};

// Random 3-SAT on active membranes, as `rotor bench psys` draws it.
SharedProblem experiment_formula(int variables);
std::string experiment_formula_title(int variables);
// Membranes that divide and then only rewrite each object into itself, of which they hold `present`.
SharedProblem toy_problem(int divisions, std::size_t symbols, std::size_t present);

// On this machine's processors. `keep_going` is given the fraction done; returning false cancels.
std::optional<Experiment> run_experiment(int variables, const std::function<bool(double)>& keep_going);

std::string to_json(const Experiment& experiment);
// Throws InputError.
Experiment read_experiment(std::string_view json, std::string_view origin);
// The one that is compiled in from assets/membrane/recordings, if there is any.
std::optional<Experiment> recorded_experiment();

}  // namespace rotor::membrane
