#include "sim/cell/graph.hpp"

#include <algorithm>
#include <bit>

#include "sim/cell/arithmetic.hpp"

namespace rotor::cell {

std::size_t Graph::Hash::operator()(const Key& key) const {
  std::uint64_t hash = 0;
  for (const std::uint64_t word : key) hash = std::rotl((hash ^ word) * 0x9E3779B97F4A7C15, 29);
  return hash;
}

NodeId Graph::intern(const Node& node) {
  const auto pair = [](int high, int low) { return static_cast<std::uint64_t>(high) << 32 | low; };
  const Key key{pair(static_cast<int>(node.op), node.operand[0]), pair(node.operand[1], node.operand[2]),
                std::bit_cast<std::uint64_t>(node.value)};
  const auto [entry, is_new] = ids_.try_emplace(key, size());
  if (is_new) nodes_.push_back(node);
  return entry->second;
}

NodeId Graph::leaf(Op op, int index) {
  return intern({.op = op, .value = static_cast<double>(index), .varies = op >= Op::state});
}

NodeId Graph::make(Op op, NodeId a, NodeId b, NodeId c) {
  Node node{.op = op, .operand = {a, b, c}};
  if (std::ranges::all_of(node.operands(), [&](NodeId id) { return nodes_[id].op == Op::number; }))
    return number(apply(op, nodes_[a].value, nodes_[b].value, nodes_[c].value));

  switch (op) {
    case Op::negate:
      if (nodes_[a].op == Op::negate) return nodes_[a].operand[0];
      break;
    case Op::add:
    case Op::multiply:
      if (is_number(a, op == Op::multiply)) return b;
      if (is_number(b, op == Op::multiply)) return a;
      if (op == Op::multiply && is_number(a, -1)) return make(Op::negate, b);
      if (op == Op::multiply && is_number(b, -1)) return make(Op::negate, a);
      node.operand = {std::min(a, b), std::max(a, b)};
      break;
    case Op::subtract:
    case Op::divide:
      if (is_number(b, op == Op::divide)) return a;
      break;
    case Op::power:
      if (is_number(b, 1)) return a;
      break;
    case Op::select:
      if (b == c) return b;
      if (nodes_[a].op == Op::number) return nodes_[a].value != 0 ? b : c;
      break;
    default:
      break;
  }
  node.varies = std::ranges::any_of(node.operands(), [&](NodeId id) { return nodes_[id].varies; });
  return intern(node);
}

NodeId Graph::copy(Node node, std::span<const NodeId> replacements) {
  if (node.operands().empty()) return intern(node);
  for (int i = 0; i < operand_count(node.op); ++i) node.operand[i] = replacements[node.operand[i]];
  return make(node.op, node.operand[0], node.operand[1], node.operand[2]);
}

std::vector<double> Graph::evaluate(const Leaves& leaves) const {
  std::vector<double> values(nodes_.size());
  const auto value_of = [&](const Node& node) {
    // clang-format off
    switch (node.op) {
      case Op::number: return node.value;
      case Op::constant: return leaves.constants[node.index()];
      case Op::dt: return leaves.dt;
      case Op::state: return leaves.states[node.index()];
      case Op::pace: return leaves.pace;
      case Op::time: return leaves.time;
      case Op::diffused: return leaves.diffused;
      default: return apply(node.op, values[node.operand[0]], values[node.operand[1]], values[node.operand[2]]);
    }
    // clang-format on
  };
  for (NodeId id = 0; id < size(); ++id) {
    if (!nodes_[id].varies || !leaves.states.empty()) values[id] = value_of(nodes_[id]);
  }
  return values;
}

std::vector<NodeId> Graph::schedule(std::span<const NodeId> roots) const {
  std::vector<NodeId> order;
  std::vector<bool> done(nodes_.size());
  // A sum of thousands of terms is too deep for recursion.
  std::vector<NodeId> path(roots.rbegin(), roots.rend());
  while (!path.empty()) {
    const NodeId id = path.back();
    const auto operands = nodes_[id].operands();
    const auto waiting = std::ranges::find_if(operands, [&](NodeId operand) { return !done[operand]; });
    if (waiting != operands.end()) {
      path.push_back(*waiting);
      continue;
    }
    if (!done[id]) order.push_back(id);
    done[id] = true;
    path.pop_back();
  }
  return order;
}

}  // namespace rotor::cell
