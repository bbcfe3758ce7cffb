#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/membrane/source.hpp"

namespace rotor::membrane {

// Literals are v or -v for v from 1, each once, in order of variable. An empty clause is false.
using Clause = std::vector<int>;
void add_literal(Clause& clause, int literal);

struct Formula {
  int variables = 0;
  std::vector<Clause> clauses;
  std::vector<std::string> names;  // of the variables, where they have any
  std::vector<std::string> warnings;

  std::string name_of(int variable) const;
};

Formula read_dimacs(const Source& source);
// A formula as typed: "(a | !b) & c".
Formula read_typed_formula(const Source& source);
// Each clause has three different variables, or all of them if there are fewer. The same on every platform.
Formula random_3sat(int variables, int clauses, std::uint64_t seed);

// "(a | !b) & (c)", which read_typed_formula reads.
std::string to_text(const Formula& formula);

}  // namespace rotor::membrane
