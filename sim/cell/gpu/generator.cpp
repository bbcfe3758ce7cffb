#include "sim/cell/gpu/generator.hpp"

#include <algorithm>
#include <cmath>

#include "sim/cell/schemes.hpp"
#include "sim/cell/stepper.hpp"
#include "support/embedded.hpp"

namespace rotor::cell {
namespace {

// With {0} to {2} for the operands.
std::string_view pattern_of(Op op) {
  // clang-format off
  switch (op) {
    case Op::negate: return "-{0}";
    case Op::sqrt: return "square_root({0})";
    case Op::exp: return "exp({0})";
    case Op::exp2: return "two_to_the({0})";
    case Op::exprel: return "exprel({0})";
    case Op::log: return "natural_log({0})";
    case Op::sin: return "sin({0})";
    case Op::cos: return "cos({0})";
    case Op::tan: return "tan({0})";
    case Op::asin: return "asin({0})";
    case Op::acos: return "acos({0})";
    case Op::atan: return "atan({0})";
    case Op::floor: return "floor({0})";
    case Op::abs: return "fabs({0})";
    case Op::logical_not: return "!{0}";
    case Op::add: return "{0} + {1}";
    case Op::subtract: return "{0} - {1}";
    case Op::multiply: return "{0} * {1}";
    case Op::divide: return "{0} / {1}";
    case Op::power: return "power({0}, {1})";
    case Op::less: return "{0} < {1}";
    case Op::less_equal: return "{0} <= {1}";
    case Op::equal: return "{0} == {1}";
    case Op::logical_and: return "{0} && {1}";
    case Op::logical_or: return "{0} || {1}";
    case Op::multiply_add: return "fma({0}, {1}, {2})";
    case Op::select: return "{0} ? {1} : {2}";
    default: return "";
  }
  // clang-format on
}

bool is_condition(Op op) { return op == Op::logical_not || (op >= Op::less && op <= Op::logical_or); }

std::string_view last_part(std::string_view name) { return name.substr(name.rfind('.') + 1); }

// Writes a computation as the function `update`. Of the user's text, only names reach it, which hold letters, digits,
// underscores and dots. Each gets a number, so that none can clash with another or with C++.
class UpdateWriter {
 public:
  UpdateWriter(const Model& model, const Computation& computation, int bytes_per_value)
      : model_(model),
        computation_(computation),
        graph_(computation.graph),
        texts_(graph_.size()),
        single_(bytes_per_value == 4) {}

  std::string write(std::span<const std::string> output_comments) {
    std::string body;
    for (const NodeId id : graph_.schedule(computation_.outputs)) name_leaf(id, body);
    std::string legend;
    for (const NodeId id : computation_.uniforms) {
      if (!GeneratedKernel::is_passed(graph_[id])) {
        texts_[id] = literal(graph_[id].value);
        continue;
      }
      texts_[id] = fmt::format("k[{}]", passed_++);
      int budget = 14;
      legend += fmt::format("//   {} = {}\n", texts_[id], formula(id, budget));
    }
    for (int count = 0; const NodeId id : computation_.order) {
      const Node& node = graph_[id];
      const auto [a, b, c] = node.operand;
      const auto name = computation_.names.find(id);
      texts_[id] = name == computation_.names.end() ? fmt::format("t{}", ++count)
                                                    : fmt::format("{}_t{}", last_part(name->second), ++count);
      const std::string_view pattern = node.op == Op::divide ? "reciprocal({1})" : pattern_of(node.op);
      body += fmt::format("  const {} {} = {};\n", is_condition(node.op) ? "bool" : "Real", texts_[id],
                          fmt::format(fmt::runtime(pattern), texts_[a], texts_[b], texts_[c]));
    }
    for (std::size_t i = 0; i < output_comments.size(); ++i)
      body += fmt::format("  cell[{}] = {};  // {}\n", i, texts_[computation_.outputs[i]], output_comments[i]);
    return fmt::format(
        "// Constant factors and terms are gathered in k, which the host works out, so a\n"
        "// slider needs no compiling. A value named after a variable may lack them.\n{}"
        "ROTOR_INLINE void update(Real (&cell)[STATES], Real diffused, Real pace, Real time,\n"
        "                         const Real (&k)[UNIFORMS]) {{\n{}}}\n",
        legend, body);
  }

  int passed() const { return passed_; }

 private:
  void name_leaf(NodeId id, std::string& body) {
    const Node& node = graph_[id];
    if (node.op == Op::pace) texts_[id] = "pace";
    if (node.op == Op::time) texts_[id] = "time";
    if (node.op == Op::diffused) texts_[id] = "diffused";
    if (node.op != Op::state) return;
    texts_[id] = fmt::format("{}_s{}", last_part(model_.states[node.index()].name), node.index());
    body += fmt::format("  const Real {} = cell[{}];\n", texts_[id], node.index());
  }

  std::string literal(double value) const {
    std::string text = single_ ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
    return single_ ? text + 'f' : text;
  }

  // For a comment, of no more than `budget` nodes.
  std::string formula(NodeId id, int& budget, bool nested = false) const {
    const Node& node = graph_[id];
    if (--budget < 0) return "...";
    if (node.op == Op::number) return fmt::format("{:.4g}", node.value);
    if (node.op == Op::dt) return "dt";
    if (node.op == Op::constant) return std::string(last_part(model_.constants[node.index()].name));
    const std::string_view pattern = pattern_of(node.op);
    const bool is_call = pattern.ends_with(')');
    std::array<std::string, 3> operands;
    for (int i = 0; i < operand_count(node.op); ++i) {
      const bool is_factor = node.op == Op::multiply && graph_[node.operand[i]].op == Op::multiply;
      operands[i] = formula(node.operand[i], budget, !is_call && !is_factor);
    }
    const std::string text = fmt::format(fmt::runtime(pattern), operands[0], operands[1], operands[2]);
    return nested && !is_call && node.op != Op::negate ? fmt::format("({})", text) : text;
  }

  const Model& model_;
  const Computation& computation_;
  const Graph& graph_;
  std::vector<std::string> texts_;  // that stand for each node
  bool single_;
  int passed_ = 0;
};

// What goes around the function `update`.
struct Frame {
  std::string constants;
  const char* header;
  const char* kernel;
};

Frame sheet_frame(const KernelShape& shape, bool masked, const char* kernel) {
  const std::string tiles = shape.is_tiled() ? fmt::format(", ROWS = {}, MASKS = {:d}", shape.rows, masked) : "";
  return {fmt::format("THREADS = {}, BLOCKS = {}{}", shape.threads, shape.blocks, tiles), "sheet.cuh", kernel};
}

Frame volume_frame(const VolumeShape& shape, const char* kernel) {
  return {fmt::format("THREADS = {}, BLOCKS = {}, CELLS = {}", shape.threads, shape.blocks, shape.cells), "volume.cuh",
          kernel};
}

std::string kernel_text(const Model& model, const Computation& computation, int bytes_per_value,
                        std::span<const std::string> output_comments, const Frame& frame) {
  UpdateWriter writer(model, computation, bytes_per_value);
  const std::string update = writer.write(output_comments);
  return fmt::format(
      "// Generated from the model's equations.\n"
      "using Real = {};\n"
      "constexpr int STATES = {}, POTENTIAL = {}, UNIFORMS = {};\n"
      "constexpr int {};\n"
      "#include \"sim/cell/kernels/{}\"\n\n{}\n{}",
      bytes_per_value == 4 ? "float" : "double", model.states.size(), model.potential.value_or(0),
      std::max(writer.passed(), 1), frame.constants, frame.header, update,
      embedded(fmt::format("sim/cell/kernels/{}", frame.kernel)));
}

std::vector<std::string> describe_states(const Model& model) {
  const Schemes schemes = find_schemes(model);
  std::vector<std::string> comments(model.states.size());
  for (int i = 0; i < std::ssize(comments); ++i)
    comments[i] = fmt::format("{}, by {}", model.states[i].name, schemes.name_for(i));
  return comments;
}

}  // namespace

// C++ has no way to write the others in f32.
bool GeneratedKernel::is_passed(const Node& uniform) {
  return uniform.op != Op::number ||
         !(uniform.value == 0 || (std::abs(uniform.value) > 1e-37 && std::abs(uniform.value) < 1e38));
}

GeneratedKernel generate_step_kernel(const Model& model, int bytes_per_value, bool masked,
                                     std::optional<KernelShape> shape) {
  GeneratedKernel kernel{cell_update(model, false)};
  kernel.shape = shape ? *shape : choose_shape(kernel.computation, bytes_per_value);
  check_shape(kernel.shape, bytes_per_value);
  if (masked || !kernel.shape.is_tiled()) kernel.computation = cell_update(model, true);
  kernel.source = kernel_text(model, kernel.computation, bytes_per_value, describe_states(model),
                              sheet_frame(kernel.shape, masked, kernel.shape.is_tiled() ? "tiles.cuh" : "cells.cuh"));
  return kernel;
}

GeneratedKernel generate_variable_kernel(const Model& model, const Variable& variable, int bytes_per_value) {
  GeneratedKernel kernel{variable_computation(model, variable, true)};
  kernel.source = kernel_text(model, kernel.computation, bytes_per_value, {&variable.name, 1},
                              sheet_frame(kernel.shape, true, "variable.cuh"));
  return kernel;
}

GeneratedKernel generate_volume_kernel(const Model& model, int bytes_per_value, std::optional<VolumeShape> shape) {
  GeneratedKernel kernel{cell_update(model, true)};
  kernel.volume_shape = shape.value_or(choose_volume_shape(kernel.computation, bytes_per_value));
  kernel.source = kernel_text(model, kernel.computation, bytes_per_value, describe_states(model),
                              volume_frame(kernel.volume_shape, "segments.cuh"));
  return kernel;
}

GeneratedKernel generate_volume_variable_kernel(const Model& model, const Variable& variable, int bytes_per_value) {
  GeneratedKernel kernel{variable_computation(model, variable, true)};
  kernel.source = kernel_text(model, kernel.computation, bytes_per_value, {&variable.name, 1},
                              volume_frame(kernel.volume_shape, "volume_variable.cuh"));
  return kernel;
}

std::string generated_source(const Model& model, int bytes_per_value, bool for_volume) {
  return (for_volume ? generate_volume_kernel(model, bytes_per_value)
                     : generate_step_kernel(model, bytes_per_value, false))
      .source;
}

}  // namespace rotor::cell
