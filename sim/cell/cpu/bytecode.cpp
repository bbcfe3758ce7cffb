#include "sim/cell/cpu/bytecode.hpp"

#include <algorithm>

#include "sim/cell/lowering/simplify.hpp"

namespace rotor::cell {
namespace {

struct Operand {
  int index = 0;
  bool is_uniform = false;
};

// The form for an operation whose operand of that position is in the accumulator, or `call`.
Form form_of(Op op, int position) {
  using enum Form;
  // clang-format off
  switch (op) {
    case Op::negate: return negate;
    case Op::divide: return reciprocal;
    case Op::sqrt: return sqrt;
    case Op::abs: return abs;
    case Op::floor: return floor;
    case Op::add: case Op::logical_or: return add;
    case Op::multiply: case Op::logical_and: return multiply;
    case Op::equal: return equal;
    case Op::subtract: return position == 0 ? a_minus_x : x_minus_a;
    case Op::less: return position == 0 ? a_less_x : x_less_a;
    case Op::less_equal: return position == 0 ? a_at_most_x : x_at_most_a;
    case Op::multiply_add: return position < 2 ? a_times_x_plus_y : x_times_y_plus_a;
    case Op::select: return std::array{if_a_x_y, if_x_a_y, if_x_y_a}[position];
    default: return call;
  }
  // clang-format on
}

class Assembler {
 public:
  Assembler(const Computation& computation, int states)
      : computation_(computation),
        graph_(computation.graph),
        code_{.states = states, .outputs = static_cast<int>(computation.outputs.size())},
        places_(graph_.size()),
        reads_left_(graph_.size()),
        state_nodes_(std::max(states, code_.outputs), no_node),
        written_(code_.outputs) {
    for (int i = 0; i < std::ssize(computation.uniforms); ++i) places_[computation.uniforms[i]] = {i, true};
    for (NodeId id = 0; id < graph_.size(); ++id) place_leaf(id);
    for (const NodeId id : computation.outputs) ++reads_left_[id];
    for (const NodeId id : computation.order) {
      for (const NodeId operand : graph_[id].operands()) ++reads_left_[operand];
    }
  }

  Bytecode assemble() {
    const std::vector<NodeId>& outputs = computation_.outputs;
    // An output that merely copies a state must be taken before that state is overwritten.
    for (const NodeId id : outputs) {
      if (graph_[id].op != Op::state) continue;
      load(id);
      keep(id);
    }
    const std::vector<NodeId>& order = computation_.order;
    for (std::size_t i = 0; i < order.size(); ++i) {
      const NodeId id = order[i];
      compute(id);
      for (int output = 0; output < code_.outputs; ++output) {
        const NodeId shared = state_nodes_[output];
        if (outputs[output] == id && (shared == no_node || reads_left_[shared] == 0)) write(output);
      }
      const int passed_on = i + 1 < order.size() ? reads_from_accumulator(graph_[order[i + 1]], id) : 0;
      if (reads_left_[id] > passed_on && !is_kept(id)) keep(id);
    }
    for (int output = 0; output < code_.outputs; ++output) {
      if (!written_[output]) write(output);
    }
    return std::move(code_);
  }

 private:
  void place_leaf(NodeId id) {
    const Node& node = graph_[id];
    if (node.op == Op::pace) places_[id] = {Bytecode::pace_slot};
    if (node.op == Op::time) places_[id] = {Bytecode::time_slot};
    if (node.op == Op::diffused) places_[id] = {Bytecode::diffused_slot};
    if (node.op != Op::state) return;
    places_[id] = {Bytecode::state_slot(node.index())};
    state_nodes_[node.index()] = id;
  }

  static bool is_square(const Node& node) { return node.op == Op::multiply && node.operand[0] == node.operand[1]; }

  static int reads_from_accumulator(const Node& user, NodeId id) {
    const auto reads = static_cast<int>(std::ranges::count(user.operands(), id));
    return form_of(user.op, 0) == Form::call ? 0 : is_square(user) ? reads : std::min(reads, 1);
  }

  void emit(Form form, Operand x = {}, Operand y = {}, Op function = Op::number, int z = 0) {
    code_.instructions.push_back(
        {static_cast<std::uint8_t>(code_of(form, x.is_uniform, y.is_uniform)), function, x.index, y.index, z});
  }

  void load(NodeId id) {
    if (in_accumulator_ != id) emit(Form::load, places_[id]);
    in_accumulator_ = id;
  }

  int take_temporary() {
    if (free_.empty()) return code_.first_temporary() + code_.temporaries++;
    const int slot = free_.back();
    free_.pop_back();
    return slot;
  }

  bool is_kept(NodeId id) const { return !places_[id].is_uniform && places_[id].index >= code_.first_temporary(); }

  void keep(NodeId id) {
    places_[id] = {take_temporary()};
    emit(Form::store, places_[id]);
  }

  void release(NodeId id) {
    if (--reads_left_[id] == 0 && is_kept(id)) free_.push_back(places_[id].index);
  }

  void write(int output) {
    load(computation_.outputs[output]);
    emit(Form::store, {code_.output_slot(output)});
    release(in_accumulator_);
    written_[output] = true;
  }

  void compute(NodeId id) {
    const Node& node = graph_[id];
    const auto operands = node.operands();
    if (form_of(node.op, 0) == Form::call) {
      places_[id] = {take_temporary()};
      const Operand second = operands.size() > 1 ? places_[operands[1]] : Operand{};
      emit(Form::call, places_[operands[0]], second, node.op, places_[id].index);
    } else {
      auto held = std::ranges::find_if(operands, [&](NodeId x) { return x == in_accumulator_ && graph_[x].varies; });
      if (held == operands.end()) held = std::ranges::find_if(operands, [&](NodeId x) { return graph_[x].varies; });
      load(*held);
      std::array<Operand, 2> others;
      for (int count = 0; const NodeId& operand : operands) {
        if (&operand != &*held) others[count++] = places_[operand];
      }
      const Form form = is_square(node) ? Form::square : form_of(node.op, static_cast<int>(held - operands.begin()));
      emit(form, form < Form::call ? Operand{} : others[0], others[1]);
    }
    for (const NodeId operand : operands) release(operand);
    in_accumulator_ = id;
  }

  const Computation& computation_;
  const Graph& graph_;
  Bytecode code_;
  std::vector<Operand> places_;
  std::vector<int> reads_left_;
  std::vector<NodeId> state_nodes_;
  std::vector<bool> written_;
  std::vector<int> free_;
  NodeId in_accumulator_ = no_node;
};

}  // namespace

Bytecode assemble(const Computation& computation, int states) { return Assembler(computation, states).assemble(); }

}  // namespace rotor::cell
