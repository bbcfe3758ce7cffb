#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "sim/membrane/model.hpp"

namespace rotor::membrane::plingua {

// A pair of brackets with its indices and copies worked out.
struct Brackets {
  Label label = none;
  Charge charge = Charge::Neutral;
  Multiset objects;
  bool dissolves = false;
  std::vector<Brackets> children;
  Label environment = none;
};

// A rule with everything worked out but its meaning, which depends on the model.
struct WrittenRule {
  std::optional<std::int64_t> priority;
  Multiset left_outside;
  Brackets left;
  bool two_way = false;
  bool has_right_outside = false;  // true for '#' too
  Multiset right_outside;
  std::vector<Brackets> right;
  std::optional<std::string_view> pattern;
  std::optional<double> parameter;
};

// Throws EvaluationError if the model has no such form. A tissue rule comes back with its other side as a partner.
Rule interpret(WrittenRule written, ModelKind kind);

// Turns a tissue rule's partner into its outside if either side is the environment.
void resolve_environment(Rule& rule, const Model& model);

}  // namespace rotor::membrane::plingua
