#pragma once

#include "sim/cell/built_in.hpp"
#include "tests/helpers/helpers.hpp"

namespace rotor::cell {

// With the states c.V, the potential, and c.x. The equations start on line 7.
inline std::string model_text(std::string_view equations, std::string_view header = "") {
  return fmt::format("[[model]]\nc.V = -80\nc.x = 0.5\n{}\n[c]\npace = 0 bind pace\n{}\n", header, equations);
}

// From a formula for each derivative.
inline ModelPtr two_states(std::string_view of_potential, std::string_view of_x, std::string_view more = "") {
  const std::string equations =
      fmt::format("dot(V) = {} label membrane_potential\ndot(x) = {}\n{}", of_potential, of_x, more);
  return parse_model(model_text(equations), "test.mmt");
}

inline std::vector<double> derivatives_at(const Model& model, const std::vector<double>& states) {
  return derivatives_of(model, {states, model.default_constants()});
}

inline const BuiltInModel& built_in(std::string_view name) { return *find_built_in_model(name); }

}  // namespace rotor::cell
