#include "sim/cell/lowering/computation.hpp"

#include <algorithm>
#include <set>

#include "sim/cell/lowering/linear.hpp"
#include "sim/cell/lowering/simplify.hpp"
#include "sim/cell/schemes.hpp"

namespace rotor::cell {
namespace {

// The exact step of g' = offset + slope * g, with both held still.
NodeId rush_larsen_step(Graph& graph, NodeId gate, NodeId derivative) {
  const std::vector<Dependence> dependence = dependence_on(graph, gate);
  const auto [offset, slope] = split_linear(graph, dependence, graph.schedule({&derivative, 1}))[derivative];
  const NodeId dt = graph.leaf(Op::dt);
  const NodeId exponent = graph.make(Op::multiply, slope, dt);
  const NodeId effective_dt = graph.make(Op::multiply, dt, graph.make(Op::exprel, exponent));
  if (!is_piecewise_uniform(graph, offset) || !is_piecewise_uniform(graph, slope))
    return graph.make(Op::add, gate, graph.make(Op::multiply, derivative, effective_dt));
  // Both coefficients are then worked out once, on the host.
  const NodeId decayed = graph.make(Op::multiply, gate, graph.make(Op::exp, exponent));
  return graph.make(Op::add, decayed, graph.make(Op::multiply, offset, effective_dt));
}

// Solves (1 - dt J) change = dt f, where J is the chain's Jacobian. A Markov chain's matrix needs no pivoting.
std::vector<NodeId> backward_euler_changes(Graph& graph, const Model& model, std::span<const int> chain) {
  const int size = static_cast<int>(chain.size());
  const NodeId zero = graph.number(0), one = graph.number(1), dt = graph.leaf(Op::dt);
  const auto minus_product = [&](NodeId from, NodeId a, NodeId b) {
    return a == zero || b == zero ? from : graph.make(Op::subtract, from, graph.make(Op::multiply, a, b));
  };
  std::vector<NodeId> derivatives, changes;
  for (const int state : chain) {
    derivatives.push_back(model.derivatives[state]);
    changes.push_back(graph.make(Op::multiply, dt, derivatives.back()));
  }
  const std::vector<NodeId> nodes = graph.schedule(derivatives);
  std::vector matrix(size, std::vector(size, zero));
  for (int j = 0; j < size; ++j) {
    const auto parts = split_linear(graph, dependence_on(model.graph, model.states[chain[j]].node), nodes);
    for (int i = 0; i < size; ++i) matrix[i][j] = minus_product(i == j ? one : zero, dt, parts[derivatives[i]].slope);
    if (graph.size() > 4 * max_operations)
      refuse("{} is too large: its coupled states take over {} operations to step", model.name, 4 * max_operations);
  }
  // A chain is listed outwards from its first state, so starting at the end fills in the fewest entries.
  for (int k = size - 1; k > 0; --k) {
    for (int i = 0; i < k; ++i) {
      if (matrix[i][k] == zero) continue;
      const NodeId factor = graph.make(Op::divide, matrix[i][k], matrix[k][k]);
      for (int j = 0; j < k; ++j) matrix[i][j] = minus_product(matrix[i][j], factor, matrix[k][j]);
      changes[i] = minus_product(changes[i], factor, changes[k]);
    }
  }
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < i; ++j) changes[i] = minus_product(changes[i], matrix[i][j], changes[j]);
    changes[i] = graph.make(Op::divide, changes[i], matrix[i][i]);
  }
  return changes;
}

// `first` lists the outputs in the order in which to compute them.
Computation finished(const Model& model, const Graph& graph, std::span<const NodeId> outputs,
                     std::span<const int> first, bool paced) {
  Simplified simplified = simplify(graph, outputs, paced);
  Computation result{std::move(simplified.graph), std::move(simplified.outputs)};
  for (const Variable& variable : model.intermediates) {
    const NodeId node = simplified.cores[variable.node];
    if (node != no_node && !result.graph[node].operands().empty()) result.names[node] = variable.name;
  }
  std::vector<NodeId> roots;
  std::set<NodeId> uniforms;
  const auto note = [&](NodeId id) {
    if (!result.graph[id].varies) uniforms.insert(id);
  };
  for (const int output : first) note(roots.emplace_back(result.outputs[output]));
  for (const NodeId id : result.graph.schedule(roots)) {
    const Node& node = result.graph[id];
    if (!node.varies || node.operands().empty()) continue;
    result.order.push_back(id);
    std::ranges::for_each(node.operands(), note);
  }
  result.uniforms.assign(uniforms.begin(), uniforms.end());
  return result;
}

}  // namespace

bool Computation::reads(Op leaf) const {
  return std::ranges::any_of(graph.schedule(outputs), [&](NodeId id) { return graph[id].op == leaf; });
}

std::vector<double> Computation::uniform_values(std::span<const double> constants, double dt) const {
  const std::vector<double> all = graph.evaluate({.constants = constants, .dt = dt});
  std::vector<double> values(uniforms.size());
  std::ranges::transform(uniforms, values.begin(), [&](NodeId id) { return all[id]; });
  return values;
}

Computation cell_update(const Model& model, bool paced) {
  Graph graph = model.graph;
  const Schemes schemes = find_schemes(model);
  std::vector<NodeId> outputs;
  std::vector<int> order;
  for (int i = 0; i < std::ssize(model.states); ++i) {
    const NodeId start = i == model.potential ? graph.leaf(Op::diffused) : model.states[i].node;
    const NodeId change = graph.make(Op::multiply, graph.leaf(Op::dt), model.derivatives[i]);
    outputs.push_back(schemes.gates[i] ? rush_larsen_step(graph, start, model.derivatives[i])
                                       : graph.make(Op::add, start, change));
    order.push_back(i);
  }
  for (const std::vector<int>& chain : schemes.chains) {
    const std::vector<NodeId> changes = backward_euler_changes(graph, model, chain);
    for (std::size_t i = 0; i < chain.size(); ++i)
      outputs[chain[i]] = graph.make(Op::add, model.states[chain[i]].node, changes[i]);
  }
  // The currents read the gates, so a gate that comes after them can be overwritten at once.
  std::ranges::sort(order, {}, [&](int i) { return std::pair<bool, int>(schemes.gates[i], i); });
  return finished(model, graph, outputs, order, paced);
}

Computation variable_computation(const Model& model, const Variable& variable, bool paced) {
  return finished(model, model.graph, {&variable.node, 1}, std::array{0}, paced);
}

}  // namespace rotor::cell
