#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

// Equations as a graph of operations, in which equal expressions are one node and operands come before their users.
namespace rotor::cell {

using NodeId = int;

// clang-format off
enum class Op : std::uint8_t {
  // No operands. `diffused` is the potential after a step of diffusion alone.
  number, constant, dt, state, pace, time, diffused,
  // One. exprel(x) is (exp(x) - 1) / x, and 1 at 0.
  negate, sqrt, exp, exp2, exprel, log, sin, cos, tan, asin, acos, atan, floor, abs, logical_not,
  // Two. Conditions are 1 or 0.
  add, subtract, multiply, divide, power, less, less_equal, equal, logical_and, logical_or,
  // Three: a * b + c, and a ? b : c.
  multiply_add, select,
};
// clang-format on

constexpr int operand_count(Op op) { return op < Op::negate ? 0 : op < Op::add ? 1 : op < Op::multiply_add ? 2 : 3; }

struct Node {
  Op op = Op::number;
  std::array<NodeId, 3> operand{};
  double value = 0;     // of a number; the index of a state or constant
  bool varies = false;  // from cell to cell or step to step; otherwise it is uniform, and worked out once

  int index() const { return static_cast<int>(value); }
  std::span<const NodeId> operands() const { return std::span(operand).first(operand_count(op)); }
};

// The values of the nodes without operands.
struct Leaves {
  std::span<const double> states;
  std::span<const double> constants;
  double pace = 0;
  double time = 0;
  double dt = 0;
  double diffused = 0;
};

class Graph {
 public:
  int size() const { return static_cast<int>(nodes_.size()); }
  const Node& operator[](NodeId id) const { return nodes_[id]; }
  bool is_number(NodeId id, double value) const { return nodes_[id].op == Op::number && nodes_[id].value == value; }

  NodeId number(double value) { return intern({.value = value}); }
  NodeId leaf(Op op, int index = 0);
  // Folds numbers, and drops what changes no value, such as a factor of 1.
  NodeId make(Op op, NodeId a, NodeId b = 0, NodeId c = 0);
  // A node of this or another graph, with each operand replaced by its entry in `replacements`.
  NodeId copy(Node node, std::span<const NodeId> replacements);

  // Of every node. Those that vary are left at 0 if no states are given.
  std::vector<double> evaluate(const Leaves& leaves) const;
  // What the roots depend on, and themselves, each after its operands and close to its first user.
  std::vector<NodeId> schedule(std::span<const NodeId> roots) const;

 private:
  using Key = std::array<std::uint64_t, 3>;
  struct Hash {
    std::size_t operator()(const Key& key) const;
  };

  NodeId intern(const Node& node);

  std::vector<Node> nodes_;
  std::unordered_map<Key, NodeId, Hash> ids_;
};

}  // namespace rotor::cell
