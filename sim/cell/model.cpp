#include "sim/cell/model.hpp"

#include <algorithm>
#include <cmath>

#include "support/files.hpp"

namespace rotor::cell {
namespace {

std::vector<double> values_of(const std::vector<Variable>& variables) {
  std::vector<double> values(variables.size());
  std::ranges::transform(variables, values.begin(), &Variable::value);
  return values;
}

std::vector<double> evaluate(const Model& model, const CellInputs& inputs) {
  return model.graph.evaluate({inputs.states, inputs.constants, inputs.pace, inputs.time});
}

}  // namespace

std::vector<double> Model::initial_state() const { return values_of(states); }
std::vector<double> Model::default_constants() const { return values_of(constants); }

int Model::require_potential() const {
  if (potential) return *potential;
  refuse(
      "{} has no membrane potential. If one of its states is that, such as {} on line {}, add the indented line "
      "\"label membrane_potential\" under its equation",
      name, states[0].name, states[0].line);
}

void Model::require_stimulus() const {
  if (has_stimulus) return;
  refuse(
      "{} has no stimulus. Add a variable such as \"pace = 0 bind pace\", and add it, times an amplitude, to the "
      "potential's equation",
      name);
}

const Variable* Model::find(std::string_view full_name) const {
  for (const std::vector<Variable>* list : {&states, &constants, &intermediates}) {
    if (const auto found = std::ranges::find(*list, full_name, &Variable::name); found != list->end()) return &*found;
  }
  return nullptr;
}

ModelPtr read_model(const std::filesystem::path& path) {
  return parse_model(read_file(path, max_model_bytes), path.string());
}

std::string source_with_constants(const Model& model, std::span<const double> constants) {
  std::string source;
  std::size_t copied = 0;
  for (std::size_t i = 0; i < constants.size(); ++i) {
    const Variable& constant = model.constants[i];
    if (constants[i] == constant.value) continue;
    source.append(model.source, copied, constant.begin - copied);
    source += fmt::format("{}{}", constants[i], std::isinf(constants[i]) ? "inity" : "");
    copied = constant.end;
  }
  return source.append(model.source, copied);
}

double value_of(const Model& model, const Variable& variable, const CellInputs& inputs) {
  return evaluate(model, inputs)[variable.node];
}

std::vector<double> derivatives_of(const Model& model, const CellInputs& inputs) {
  const std::vector<double> values = evaluate(model, inputs);
  std::vector<double> derivatives(model.derivatives.size());
  std::ranges::transform(model.derivatives, derivatives.begin(), [&](NodeId node) { return values[node]; });
  return derivatives;
}

}  // namespace rotor::cell
