#pragma once

#include <optional>

#include "sim/membrane/problem.hpp"

namespace rotor::membrane::population {

// How a file asks to be run and shown, by the variables `steps_per_cycle`, `cycles` and `$populations`.
struct Study {
  std::optional<int> steps_per_cycle, cycles;
  std::optional<std::string> populations;
};

inline Study study_of(const Problem& problem) {
  const auto count = [&](std::string_view name) -> std::optional<int> {
    const Variable* const found = find_variable(problem.variables, name);
    if (found == nullptr || found->value < 1 || found->value > 1e6) return std::nullopt;
    return static_cast<int>(found->value);
  };
  const Variable* const list = find_variable(problem.variables, "$populations");
  return {count("steps_per_cycle"), count("cycles"), list != nullptr ? list->text : std::nullopt};
}

}  // namespace rotor::membrane::population
