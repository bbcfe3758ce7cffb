#include "sim/cardiac/live/undo_stack.hpp"

#include <tuple>

namespace rotor::cardiac {

void UndoStack::record(const Simulation& simulation) {
  if (earlier_.size() == max_steps) earlier_.pop_front();
  earlier_.push_back(simulation.run_state().scenario);
  later_.clear();
}

bool UndoStack::restore(Simulation& simulation, Stack& from, Stack& to) {
  const auto edited_parts = [](const Scenario& scenario) {
    return std::tie(scenario.scars, scenario.stimuli, scenario.probes);
  };
  const std::shared_ptr<const Scenario> present = simulation.run_state().scenario;
  while (!from.empty() && edited_parts(*from.back()) == edited_parts(*present)) from.pop_back();
  if (from.empty()) return false;
  simulation.set_scars(from.back()->scars);
  simulation.set_stimuli(from.back()->stimuli);
  simulation.set_probes(from.back()->probes);
  from.pop_back();
  to.push_back(present);
  return true;
}

}  // namespace rotor::cardiac
