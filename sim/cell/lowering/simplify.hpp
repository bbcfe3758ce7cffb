#pragma once

#include "sim/cell/graph.hpp"

namespace rotor::cell {

inline constexpr NodeId no_node = -1;

struct Simplified {
  Graph graph;
  std::vector<NodeId> outputs;
  // For each node of the original graph, the one that it is a uniform factor and term away from, or no_node.
  std::vector<NodeId> cores;
};

// Moves all that it can out of the work for each cell: uniform factors and terms are gathered, division by them becomes
// multiplication, and a product that is only added to something is fused with that. Unless paced, `pace` is 0.
Simplified simplify(const Graph& graph, std::span<const NodeId> outputs, bool paced);

// Whether a small expression varies only by choosing between uniform values.
bool is_piecewise_uniform(const Graph& graph, NodeId id);

}  // namespace rotor::cell
