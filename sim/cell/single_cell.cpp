#include "sim/cell/single_cell.hpp"

#include "sim/cell/arithmetic.hpp"
#include "sim/cell/lowering/computation.hpp"

namespace rotor::cell {

SingleCell::SingleCell(const Model& model, std::span<const double> constants, double dt)
    : dt_(dt), potential_(model.potential.value_or(0)), states_(model.initial_state()) {
  Computation update = cell_update(model, true);
  Graph& graph = update.graph;
  for (int i = 0; i < std::ssize(states_); ++i) state_nodes_.push_back(graph.leaf(Op::state, i));
  pace_node_ = graph.leaf(Op::pace);
  time_node_ = graph.leaf(Op::time);
  diffused_node_ = graph.leaf(Op::diffused);
  outputs_ = update.outputs;
  values_ = graph.evaluate({.constants = constants, .dt = dt});
  for (const NodeId id : update.order) {
    const auto [a, b, c] = graph[id].operand;
    instructions_.push_back({graph[id].op, id, a, b, c});
  }
}

void SingleCell::step(double pace) {
  double* const values = values_.data();
  for (std::size_t i = 0; i < states_.size(); ++i) values[state_nodes_[i]] = states_[i];
  values[pace_node_] = pace;
  values[time_node_] = time();
  values[diffused_node_] = states_[potential_];
  for (const auto& [op, result, a, b, c] : instructions_) values[result] = apply(op, values[a], values[b], values[c]);
  for (std::size_t i = 0; i < states_.size(); ++i) states_[i] = values[outputs_[i]];
  ++steps_;
}

}  // namespace rotor::cell
