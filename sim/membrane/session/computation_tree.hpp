#pragma once

#include "sim/membrane/generic/choices.hpp"
#include "sim/membrane/notation.hpp"

namespace rotor::membrane {

// The same for two configurations that differ only in the order of their membranes.
using ConfigurationKey = std::vector<std::uint64_t>;
ConfigurationKey key_of(const Configuration& configuration);

// Everything that can follow from one configuration, to a given depth. Choices with the same result are one branch.
struct ComputationTree {
  static constexpr int max_depth = 8;
  static constexpr std::size_t max_nodes = 500;

  struct Node {
    std::size_t parent = 0;
    int depth = 0;
    RuleUses uses;  // that lead here from the parent
    ConfigurationKey key;
    std::vector<Term> configuration;  // in brackets, with the environment's objects after them
    std::vector<std::size_t> children;
    bool halted = false;
    bool cut_short = false;  // within the depth, it has more children than were found
  };

  ComputationTree(const Model& model, const RuleIndex& index, const Configuration& root, std::int64_t step, int steps);

  std::int64_t first_step = 0;
  int depth = 0;
  std::vector<Node> nodes;  // level by level
};

}  // namespace rotor::membrane
