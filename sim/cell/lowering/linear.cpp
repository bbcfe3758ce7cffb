#include "sim/cell/lowering/linear.hpp"

#include <algorithm>

namespace rotor::cell {

std::vector<Dependence> dependence_on(const Graph& graph, NodeId state) {
  using enum Dependence;
  std::vector<Dependence> result(graph.size(), none);
  result[state] = linear;
  for (NodeId id = state + 1; id < graph.size(); ++id) {
    const Node& node = graph[id];
    Dependence most = none;
    for (const NodeId operand : node.operands()) most = std::max(most, result[operand]);
    const auto is_free = [&](int operand) { return result[node.operand[operand]] == none; };
    const bool keeps_linear = node.op == Op::negate || node.op == Op::add || node.op == Op::subtract ||
                              (node.op == Op::multiply && (is_free(0) || is_free(1))) ||
                              (node.op == Op::divide && is_free(1)) || (node.op == Op::select && is_free(0));
    result[id] = most == none || keeps_linear ? most : other;
  }
  return result;
}

std::vector<LinearParts> split_linear(Graph& graph, std::span<const Dependence> dependence,
                                      std::span<const NodeId> nodes) {
  std::vector<LinearParts> parts(dependence.size());
  const NodeId zero = graph.number(0);
  for (const NodeId id : nodes) {
    const Node node = graph[id];
    // A part that is absent must stay so, even beside an infinite factor.
    const auto part_of_node = [&](NodeId LinearParts::* part) {
      const auto [a, b, c] = node.operand;
      if (node.op == Op::select) return graph.make(Op::select, a, parts[b].*part, parts[c].*part);
      if (node.op == Op::add || node.op == Op::subtract) return graph.make(node.op, parts[a].*part, parts[b].*part);
      const bool first_is_linear = dependence[a] == Dependence::linear;
      const NodeId inner = parts[first_is_linear ? a : b].*part;
      return inner == zero ? zero : graph.make(node.op, inner, first_is_linear ? b : a);
    };
    if (dependence[id] == Dependence::none) {
      parts[id] = {id, zero};
    } else if (dependence[id] == Dependence::linear && node.op == Op::state) {
      parts[id] = {zero, graph.number(1)};
    } else if (dependence[id] == Dependence::linear) {
      parts[id] = {part_of_node(&LinearParts::offset), part_of_node(&LinearParts::slope)};
    }
  }
  return parts;
}

}  // namespace rotor::cell
