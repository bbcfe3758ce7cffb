#pragma once

#include "sim/membrane/notation.hpp"
#include "sim/membrane/problem.hpp"

namespace rotor::membrane {

// One rule of the source, which its ranges may make into many.
struct RuleSchema {
  std::vector<Term> rule;  // with its variables, if it stands for more than one
  std::string ranges;      // "1 ≤ j ≤ m, 2 ≤ i ≤ n"
  std::string heading;     // the comment above it
  std::string remark;      // the comment after it on its line
  std::size_t rules = 0;
};

// A model's rules as its source writes them, in that order.
struct RuleListing {
  explicit RuleListing(const Problem& problem);

  std::vector<RuleSchema> schemas;
  std::vector<std::uint32_t> schema_of;  // by rule
};

}  // namespace rotor::membrane
