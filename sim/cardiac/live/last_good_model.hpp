#pragma once

#include <optional>
#include <utility>

#include "sim/cardiac/simulation/simulation.hpp"

namespace rotor::cardiac {

// What was done about a model that blew up.
struct BlowUpReport {
  std::string text;
  std::string refused_equations;  // empty if they go on with a shorter step
  int line = 0;                   // the first that differs from the good ones, if any does
};

// Keeps a run as it was before its model last changed, to go back to if the new one blows up.
class LastGoodModel {
 public:
  // At the start of a run, and before each change. Changes in quick succession count as one.
  void remember(const Simulation& simulation);
  void after_rewind(const Simulation& simulation);
  void forget() { *this = {}; }

  // Goes back, and tries half the time step; after a few such tries, the old model. None if nothing is left to try.
  std::optional<BlowUpReport> recover(Simulation& simulation);

 private:
  std::optional<Checkpoint> good_;
  double changed_at_ = 0;
  int halvings_ = 0;
};

}  // namespace rotor::cardiac
