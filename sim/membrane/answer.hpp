#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/membrane/engine.hpp"

namespace rotor::membrane {

// What a halted run has found.
struct Answer {
  std::optional<bool> satisfiable;
  std::vector<int> assignment;                                        // v if true, -v if false
  std::vector<std::pair<std::uint64_t, std::uint64_t>> factor_pairs;  // each x <= y, by ascending x
  std::optional<std::size_t> witness;                                 // a membrane that holds the answer
  std::string headline;                                               // "Satisfiable"
  std::string detail;                                                 // "x1, x3 true; x2 false"
};

// Read from the environment and the membranes, never worked out anew.
Answer read_answer(const Problem& problem, const Engine& engine);

// What a family's membrane tries, as far as it has divided. Empty for any other.
struct Candidate {
  std::string words;  // "x1 true; x2 false" or "3 × 5"
  std::string brief;  // "TF" or "3×5"
};
Candidate candidate_of(const Problem& problem, const Engine& engine, std::size_t index);

}  // namespace rotor::membrane
