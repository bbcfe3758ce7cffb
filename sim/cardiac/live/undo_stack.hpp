#pragma once

#include <deque>

#include "sim/cardiac/simulation/simulation.hpp"

namespace rotor::cardiac {

// Takes back changes to the scars, pacemakers and probes. The wave and the time stay as they are.
class UndoStack {
 public:
  static constexpr std::size_t max_steps = 100;

  // Before a change, which may be of many strokes.
  void record(const Simulation& simulation);
  // Both return false if there is nothing to do.
  bool undo(Simulation& simulation) { return restore(simulation, earlier_, later_); }
  bool redo(Simulation& simulation) { return restore(simulation, later_, earlier_); }

 private:
  using Stack = std::deque<std::shared_ptr<const Scenario>>;

  static bool restore(Simulation& simulation, Stack& from, Stack& to);

  Stack earlier_, later_;
};

}  // namespace rotor::cardiac
