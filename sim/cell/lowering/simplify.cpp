#include "sim/cell/lowering/simplify.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rotor::cell {
namespace {

// Looks at no more than `budget` nodes.
bool is_piecewise_uniform(const Graph& graph, NodeId id, int& budget) {
  const Node& node = graph[id];
  if (!node.varies) return true;
  if (node.operands().empty() || --budget < 0) return false;
  return std::ranges::all_of(node.operands().subspan(node.op == Op::select ? 1 : 0),
                             [&](NodeId operand) { return is_piecewise_uniform(graph, operand, budget); });
}

// scale * core + offset, of which only the core varies. A uniform value has no core.
struct Affine {
  NodeId scale = no_node;
  NodeId core = no_node;
  NodeId offset = no_node;

  bool is_uniform() const { return core == no_node; }
};

// Builds a graph in which uniform factors and terms are put off for as long as possible, so that they merge.
class AffineBuilder {
 public:
  explicit AffineBuilder(Graph& graph) : graph_(graph), zero_(graph.number(0)), one_(graph.number(1)) {}

  Affine from(NodeId id) const { return graph_[id].varies ? Affine{one_, id, zero_} : Affine{.offset = id}; }

  NodeId value(const Affine& x) { return x.is_uniform() ? x.offset : scaled_plus(x.scale, x.core, x.offset); }

  Affine make(Op op, const Affine& a, const Affine& b, const Affine& c) {
    const std::array operands{a, b, c};
    const auto used = std::span(operands).first(operand_count(op));
    const auto values = [&] {
      std::array<NodeId, 3> nodes{};
      std::ranges::transform(used, nodes.begin(), [&](const Affine& x) { return value(x); });
      return nodes;
    };
    // An absent stimulus removes its amplitude too.
    if (op == Op::multiply && (is_zero(a) || is_zero(b))) return from(zero_);
    const bool is_arithmetic = op < Op::less && op != Op::logical_not;
    if (std::ranges::all_of(used, [&](const Affine& x) { return x.is_uniform() || (is_arithmetic && is_choice(x)); })) {
      if (const NodeId chosen = in_each_case(op, values()); chosen != no_node) return from(chosen);
    }
    if (op == Op::power && b.is_uniform() && graph_[b.offset].op == Op::number) {
      const double exponent = graph_[b.offset].value;
      if (exponent == 0.5) return make(Op::sqrt, a, {}, {});
      if (exponent == std::floor(exponent) && std::abs(exponent) <= 16)
        return whole_power(a, static_cast<int>(exponent));
    }
    // clang-format off
    switch (op) {
      case Op::negate: return times(a, graph_.number(-1));
      case Op::add: return sum(a, b);
      case Op::subtract: return sum(a, times(b, graph_.number(-1)));
      case Op::multiply: return product(a, b);
      case Op::divide: return product(a, reciprocal(b));
      case Op::exp: return from(graph_.make(Op::exp2, value(times(a, graph_.number(std::numbers::log2e)))));
      default: break;
    }
    // clang-format on
    const auto [x, y, z] = values();
    return from(graph_.make(op, x, y, z));
  }

 private:
  bool is_zero(const Affine& x) const { return x.is_uniform() && x.offset == zero_; }

  // Between uniform values.
  bool is_choice(NodeId id, int depth = 3) const {
    const Node& node = graph_[id];
    return !node.varies || (node.op == Op::select && depth > 0 && is_choice(node.operand[1], depth - 1) &&
                            is_choice(node.operand[2], depth - 1));
  }
  bool is_choice(const Affine& x) const { return x.scale == one_ && x.offset == zero_ && is_choice(x.core); }

  // Turns f(if(c, a, b)) into if(c, f(a), f(b)). Gives no_node if the operands choose by different conditions.
  NodeId in_each_case(Op op, const std::array<NodeId, 3>& operands) {
    if (op == Op::multiply && (operands[0] == zero_ || operands[1] == zero_)) return zero_;
    NodeId condition = no_node;
    std::array cases{operands, operands};
    for (int i = 0; i < operand_count(op); ++i) {
      const Node& node = graph_[operands[i]];
      if (!node.varies) continue;
      if (condition != no_node && condition != node.operand[0]) return no_node;
      condition = node.operand[0];
      cases[0][i] = node.operand[1];
      cases[1][i] = node.operand[2];
    }
    if (condition == no_node) return graph_.make(op, operands[0], operands[1], operands[2]);
    const NodeId if_true = in_each_case(op, cases[0]), if_false = in_each_case(op, cases[1]);
    return if_true == no_node || if_false == no_node ? no_node : graph_.make(Op::select, condition, if_true, if_false);
  }

  NodeId scaled_plus(NodeId scale, NodeId core, NodeId term) {
    if (term != zero_ && graph_.is_number(scale, -1)) return graph_.make(Op::subtract, term, core);
    if (term == zero_ || scale == one_) return graph_.make(Op::add, graph_.make(Op::multiply, scale, core), term);
    return graph_.make(Op::multiply_add, scale, core, term);
  }

  Affine times(const Affine& x, NodeId factor) {
    const NodeId offset = x.offset == zero_ ? zero_ : graph_.make(Op::multiply, x.offset, factor);
    return {x.is_uniform() ? no_node : graph_.make(Op::multiply, x.scale, factor), x.core, offset};
  }

  // Whatever the user sets the constants to, and of a size that keeps f32 in range.
  bool can_divide_by(NodeId id) const {
    const Node& node = graph_[id];
    return node.op == Op::number && std::abs(node.value) > 1e-3 && std::abs(node.value) < 1e3;
  }

  Affine sum(Affine a, Affine b) {
    const NodeId offset = graph_.make(Op::add, a.offset, b.offset);
    if (a.is_uniform()) return {b.scale, b.core, offset};
    if (b.is_uniform()) return {a.scale, a.core, offset};
    if (a.core == b.core) return {graph_.make(Op::add, a.scale, b.scale), a.core, offset};
    if (a.scale == b.scale) return {a.scale, graph_.make(Op::add, a.core, b.core), offset};
    if (a.scale == one_ || (b.scale != one_ && can_divide_by(a.scale))) std::swap(a, b);
    if (can_divide_by(b.scale))
      return {b.scale, scaled_plus(graph_.make(Op::divide, a.scale, b.scale), a.core, b.core), offset};
    return from(scaled_plus(a.scale, a.core, scaled_plus(b.scale, b.core, offset)));
  }

  // With its offset taken into the core, and its scale too unless that is free to stay outside.
  Affine without_offset(const Affine& x) { return x.offset == zero_ ? x : from(value(x)); }

  Affine product(const Affine& a, const Affine& b) {
    if (a.is_uniform()) return times(b, a.offset);
    if (b.is_uniform()) return times(a, b.offset);
    const Affine x = without_offset(a), y = without_offset(b);
    return {graph_.make(Op::multiply, x.scale, y.scale), graph_.make(Op::multiply, x.core, y.core), zero_};
  }

  // By repeated squaring.
  Affine whole_power(const Affine& base, int exponent) {
    if (exponent < 0) return reciprocal(whole_power(base, -exponent));
    if (exponent == 0) return from(one_);
    const Affine half = whole_power(base, exponent / 2), square = product(half, half);
    return exponent % 2 == 0 ? square : product(square, base);
  }

  Affine reciprocal(const Affine& a) {
    if (a.is_uniform() || is_choice(a)) return make(Op::divide, from(one_), a, {});
    const Affine x = without_offset(a);
    const Node core = graph_[x.core];
    const NodeId inverse = core.op == Op::divide ? core.operand[1] : graph_.make(Op::divide, one_, x.core);
    return {graph_.make(Op::divide, one_, x.scale), inverse, zero_};
  }

  Graph& graph_;
  NodeId zero_, one_;
};

// Turns a * b + c into one operation where nothing else needs the product.
void fuse_products(Simplified& simplified) {
  const Graph old = std::move(simplified.graph);
  Graph& graph = simplified.graph = {};
  const std::vector<NodeId> order = old.schedule(simplified.outputs);
  std::vector<int> users(old.size());
  for (const NodeId id : simplified.outputs) ++users[id];
  for (const NodeId id : order) {
    for (const NodeId operand : old[id].operands()) ++users[operand];
  }
  std::vector<NodeId> fused(old.size(), no_node);
  for (const NodeId id : order) {
    const Node& node = old[id];
    const auto can_fuse = [&](NodeId operand) {
      return old[operand].op == Op::multiply && old[operand].varies && users[operand] == 1;
    };
    const auto [a, b, unused] = node.operand;
    if ((node.op != Op::add && node.op != Op::subtract) || !(can_fuse(a) || can_fuse(b))) {
      fused[id] = graph.copy(node, fused);
      continue;
    }
    const bool first = !can_fuse(b);
    const Node& product = old[first ? a : b];
    std::array operands{fused[product.operand[0]], fused[product.operand[1]], fused[first ? b : a]};
    if (node.op == Op::subtract) {
      NodeId& negated = operands[first ? 2 : graph[operands[0]].varies ? 1 : 0];
      negated = graph.make(Op::negate, negated);
    }
    fused[id] = graph.make(Op::multiply_add, operands[0], operands[1], operands[2]);
  }
  for (NodeId& id : simplified.outputs) id = fused[id];
  for (NodeId& id : simplified.cores) id = id == no_node ? no_node : fused[id];
}

}  // namespace

bool is_piecewise_uniform(const Graph& graph, NodeId id) {
  int budget = 32;
  return is_piecewise_uniform(graph, id, budget);
}

Simplified simplify(const Graph& graph, std::span<const NodeId> outputs, bool paced) {
  Simplified result;
  AffineBuilder builder(result.graph);
  std::vector<Affine> forms(graph.size());
  for (const NodeId id : graph.schedule(outputs)) {
    const Node& node = graph[id];
    if (node.operands().empty()) {
      forms[id] = builder.from(node.op == Op::pace && !paced ? result.graph.number(0) : result.graph.copy(node, {}));
    } else {
      forms[id] = builder.make(node.op, forms[node.operand[0]], forms[node.operand[1]], forms[node.operand[2]]);
    }
  }
  for (const NodeId id : outputs) result.outputs.push_back(builder.value(forms[id]));
  for (const Affine& form : forms) result.cores.push_back(form.core);
  fuse_products(result);
  return result;
}

}  // namespace rotor::cell
