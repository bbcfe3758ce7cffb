#pragma once

#include "sim/cell/model.hpp"

namespace rotor::cell {

// One cell on the host, in double precision, stepped as a tissue's cells are. It starts in the initial state.
class SingleCell {
 public:
  SingleCell(const Model& model, std::span<const double> constants, double dt);

  void step(double pace = 0);
  double time() const { return static_cast<double>(steps_) * dt_; }
  // They may be changed between steps. For other variables, pass them to value_of.
  std::span<double> states() { return states_; }

 private:
  struct Instruction {
    Op op;
    NodeId result, a, b, c;
  };

  double dt_;
  std::int64_t steps_ = 0;
  int potential_;
  std::vector<double> states_;
  std::vector<double> values_;  // of the nodes
  std::vector<Instruction> instructions_;
  std::vector<NodeId> state_nodes_, outputs_;
  NodeId pace_node_, time_node_, diffused_node_;
};

}  // namespace rotor::cell
