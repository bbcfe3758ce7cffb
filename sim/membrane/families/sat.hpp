#pragma once

#include "sim/membrane/family.hpp"
#include "sim/membrane/specific/cell.hpp"

// What the SAT families share.
namespace rotor::membrane {

// A formula's literals in the order of their slots.
struct LiteralSlots {
  struct Literal {
    int clause = 0;  // both from 1
    int variable = 0;
    bool negated = false;
  };

  explicit LiteralSlots(const Formula& formula);
  int words() const { return static_cast<int>((literals.size() + word_bits - 1) / word_bits); }

  std::vector<Literal> literals;
  std::vector<Word> clause_starts;  // and the end
};

// Calls the module `sat`, and gives membrane 2 an object for each literal.
std::string sat_main_module(const Input& input, std::string (*object_of)(const LiteralSlots::Literal&));
// The assignment has v for true and -v for false, in order of variable.
Candidate sat_candidate(const Problem& problem, std::vector<std::int64_t> assignment);
Answer sat_answer(const Problem& problem, const Engine& engine);

}  // namespace rotor::membrane
