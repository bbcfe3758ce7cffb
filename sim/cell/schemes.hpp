#pragma once

#include "sim/cell/model.hpp"

namespace rotor::cell {

inline constexpr int max_chain_states = 32;

// How each state is stepped, as found from the equations. Those in neither list take forward Euler steps.
struct Schemes {
  // For each state, whether it takes Rush-Larsen steps: its derivative is linear in it.
  std::vector<bool> gates;
  // Sets of states that are linear in each other, as a Markov chain's are. Each set takes a backward Euler step, which
  // is stable however fast its rates are and keeps its sum.
  std::vector<std::vector<int>> chains;

  // "Rush-Larsen", "backward Euler" or "Euler".
  const char* name_for(int state) const;
};

Schemes find_schemes(const Model& model);

}  // namespace rotor::cell
