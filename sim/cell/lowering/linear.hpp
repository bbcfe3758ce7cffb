#pragma once

#include "sim/cell/graph.hpp"

namespace rotor::cell {

// How a value depends on a state. A choice is linear if its branches are, and its condition does not read the state.
enum class Dependence : std::uint8_t { none, linear, other };

// For every node.
std::vector<Dependence> dependence_on(const Graph& graph, NodeId state);

// offset + slope * state
struct LinearParts {
  NodeId offset = 0;
  NodeId slope = 0;
};

// Adds the parts of the listed nodes to the graph, and returns them by node. The list has operands before their users.
// Nodes that are not linear are passed over.
std::vector<LinearParts> split_linear(Graph& graph, std::span<const Dependence> dependence,
                                      std::span<const NodeId> nodes);

}  // namespace rotor::cell
