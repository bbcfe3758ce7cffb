#include "sim/cell/schemes.hpp"

#include <algorithm>

#include "sim/cell/lowering/linear.hpp"
#include "sim/cell/stepper.hpp"

namespace rotor::cell {

const char* Schemes::name_for(int state) const {
  const auto holds_it = [&](const std::vector<int>& chain) { return std::ranges::count(chain, state) != 0; };
  return gates[state] ? "Rush-Larsen" : std::ranges::any_of(chains, holds_it) ? "backward Euler" : "Euler";
}

Schemes find_schemes(const Model& model) {
  const int count = static_cast<int>(model.states.size());
  std::vector<std::vector<Dependence>> reads(count);  // [derivative][state]
  std::vector<bool> unplaced(count);
  for (int j = 0; j < count; ++j) {
    const std::vector<Dependence> dependence = dependence_on(model.graph, model.states[j].node);
    for (int i = 0; i < count; ++i) reads[i].push_back(dependence[model.derivatives[i]]);
    unplaced[j] = j != model.potential && reads[j][j] == Dependence::linear;
  }
  Schemes schemes{std::vector<bool>(count)};
  for (int first = 0; first < count; ++first) {
    if (!unplaced[first]) continue;
    unplaced[first] = false;
    std::vector<int> coupled{first};
    for (std::size_t next = 0; next < coupled.size(); ++next) {
      for (int i = coupled[next], j = 0; j < count; ++j) {
        if (!unplaced[j] || reads[i][j] == Dependence::none || reads[j][i] == Dependence::none) continue;
        unplaced[j] = false;
        coupled.push_back(j);
      }
    }
    const auto is_linear_in_all = [&](int i) {
      return std::ranges::none_of(coupled, [&](int j) { return reads[i][j] == Dependence::other; });
    };
    if (coupled.size() == 1) {
      schemes.gates[first] = true;
    } else if (coupled.size() <= max_chain_states && std::ranges::all_of(coupled, is_linear_in_all)) {
      schemes.chains.push_back(std::move(coupled));
    }
  }
  return schemes;
}

std::vector<bool> find_gates(const Model& model) { return find_schemes(model).gates; }

}  // namespace rotor::cell
