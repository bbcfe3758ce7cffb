#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "sim/membrane/family.hpp"

namespace rotor::membrane {

// One whole run of one engine.
struct Measurement {
  double seconds = 0;  // taking memory and every step, but not reading the model or the answer
  PhaseSeconds phases;
  std::int64_t steps = 0;
  std::size_t membranes = 0;
  std::size_t peak_bytes = 0;
  double density = 0;        // the share of slots that held an object, over a sample of membranes and steps
  std::vector<bool> layout;  // the slots of one membrane, just after the last division
  Answer answer;
};

// Runs a problem to the end of its stages. `keep_going` is given the fraction done after each step; returning false
// cancels.
std::optional<Measurement> measure(const SharedProblem& problem, const EngineOptions& options,
                                   const std::function<bool(double)>& keep_going);

}  // namespace rotor::membrane
