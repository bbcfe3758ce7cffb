#include "sim/cell/lowering/singularities.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "sim/cell/lowering/linear.hpp"

namespace rotor::cell {
namespace {

constexpr int most_factors_sought = 64;
constexpr double smallest_divisor = 1e-6;  // below this, the exponent is rounding noise in f32

struct Factor {
  NodeId node;
  bool divides;
};

// exp(exponent) - 1, or its negative.
struct ExpMinusOne {
  NodeId exponent;
  double sign;
};

class SingularityRemover {
 public:
  explicit SingularityRemover(Model& model) : graph_(model.graph), new_(graph_.size()), mended_(graph_.size()) {
    std::iota(new_.begin(), new_.end(), 0);
    if (model.potential) {
      take_samples(model);
      dependence_ = dependence_on(graph_, model.states[*model.potential].node);
      // Samples see only the branch that is taken.
      for (NodeId id = 0; id < graph_.size(); ++id) {
        const auto is_other = [&](NodeId operand) { return dependence_[operand] == Dependence::other; };
        const bool is_choice = graph_[id].op == Op::select && dependence_[id] == Dependence::linear;
        if (is_choice || std::ranges::any_of(graph_[id].operands(), is_other)) dependence_[id] = Dependence::other;
      }
      parts_ = split_linear(graph_, dependence_, new_);
    }
    for (NodeId id = 0; id < std::ssize(new_); ++id) new_[id] = rewritten(id);
  }

  NodeId operator()(NodeId id) const { return new_[id]; }

 private:
  // Pairs of points that differ only in the potential. The constants are moved too, since the user may move them.
  void take_samples(const Model& model) {
    std::minstd_rand random(1);
    const auto moved = [&](std::vector<double> values) {
      for (double& value : values)
        value = (value == 0 ? 0.1 : value) * (1 + 1e-5 * static_cast<double>(random() % 10'000));
      return values;
    };
    for (auto& pair : samples_) {
      std::vector<double> states = moved(model.initial_state());
      const std::vector<double> constants = moved(model.default_constants());
      pair[0] = graph_.evaluate({states, constants});
      states[*model.potential] *= 0.6;
      pair[1] = graph_.evaluate({states, constants});
    }
  }

  // Two lines in the potential with one root.
  bool are_proportional(NodeId a, NodeId b) const {
    if (dependence_.empty() || dependence_[a] != Dependence::linear || dependence_[b] != Dependence::linear)
      return false;
    return std::ranges::all_of(samples_, [&](const auto& pair) {
      return std::abs(pair[0][a] * pair[1][b] / (pair[1][a] * pair[0][b]) - 1) < 1e-10;
    });
  }

  std::optional<ExpMinusOne> as_exp_minus_one(NodeId id) const {
    const Node& node = graph_[id];
    if (!node.varies || (node.op != Op::add && node.op != Op::subtract)) return {};
    for (const int side : {0, 1}) {
      const Node& power = graph_[node.operand[side]];
      if (power.op == Op::exp && graph_.is_number(node.operand[1 - side], node.op == Op::add ? -1 : 1))
        return ExpMinusOne{power.operand[0], node.op == Op::subtract && side == 1 ? -1.0 : 1.0};
    }
    return {};
  }

  std::vector<Factor> factors_of(NodeId product) const {
    std::vector<Factor> factors, pending{{product, false}};
    for (int sought = 0; !pending.empty(); ++sought) {
      const Factor factor = pending.back();
      pending.pop_back();
      const Node& node = graph_[factor.node];
      const bool splits = node.op == Op::multiply || node.op == Op::divide;
      if (!splits || !node.varies || mended_[factor.node] || sought >= most_factors_sought) {
        factors.push_back(factor);
        continue;
      }
      pending.push_back({node.operand[0], factor.divides});
      pending.push_back({node.operand[1], factor.divides != (node.op == Op::divide)});
    }
    return factors;
  }

  // With each factor's node replaced by the one at its place in `nodes`.
  NodeId product_of(std::span<const Factor> factors, std::span<const NodeId> nodes) {
    std::array sides{graph_.number(1), graph_.number(1)};
    for (std::size_t i = 0; i < factors.size(); ++i)
      sides[factors[i].divides] = graph_.make(Op::multiply, sides[factors[i].divides], nodes[i]);
    return graph_.make(Op::divide, sides[0], sides[1]);
  }

  NodeId rewritten(NodeId id) {
    const Node node = graph_[id];
    if (!node.varies || (node.op != Op::multiply && node.op != Op::divide)) return graph_.copy(node, new_);
    const std::vector<Factor> factors = factors_of(id);
    std::vector<NodeId> nodes(factors.size());
    std::ranges::transform(factors, nodes.begin(), [&](const Factor& factor) { return new_[factor.node]; });
    std::vector<bool> cancelled(factors.size());
    bool guarded = false;
    for (std::size_t i = 0; i < factors.size(); ++i) {
      const std::optional<ExpMinusOne> found = as_exp_minus_one(factors[i].node);
      if (!found || cancelled[i]) continue;
      const NodeId exponent = new_[found->exponent];
      const NodeId ratio = graph_.make(Op::multiply, graph_.number(found->sign), graph_.make(Op::exprel, exponent));
      for (std::size_t j = 0; j < factors.size() && !cancelled[i]; ++j) {
        if (cancelled[j] || factors[j].divides == factors[i].divides ||
            !are_proportional(factors[j].node, found->exponent))
          continue;
        nodes[i] = ratio;
        nodes[j] = graph_.make(Op::divide, parts_[factors[j].node].slope, parts_[found->exponent].slope);
        cancelled[i] = cancelled[j] = mended_[id] = true;
      }
      if (cancelled[i] || !factors[i].divides) continue;
      const NodeId least = graph_.number(smallest_divisor);
      const NodeId is_tiny = graph_.make(Op::less, graph_.make(Op::abs, exponent), least);
      nodes[i] = graph_.make(Op::multiply, graph_.make(Op::select, is_tiny, least, exponent), ratio);
      guarded = true;
    }
    return mended_[id] || (guarded && node.op == Op::divide) ? product_of(factors, nodes) : graph_.copy(node, new_);
  }

  Graph& graph_;
  std::vector<NodeId> new_;  // for each node that the graph had at first
  std::vector<bool> mended_;
  std::vector<Dependence> dependence_;
  std::vector<LinearParts> parts_;
  std::array<std::array<std::vector<double>, 2>, 2> samples_;
};

}  // namespace

void remove_singularities(Model& model) {
  const SingularityRemover rewritten(model);
  for (NodeId& node : model.derivatives) node = rewritten(node);
  for (Variable& variable : model.intermediates) variable.node = rewritten(variable.node);
}

}  // namespace rotor::cell
