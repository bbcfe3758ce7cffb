#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "sim/cell/lowering/singularities.hpp"
#include "sim/cell/mmt/document.hpp"
#include "sim/cell/model.hpp"
#include "support/text.hpp"

// Looks up a document's names, puts its equations in order, and writes them into a model's graph.
namespace rotor::cell {
namespace {

using mmt::Declaration;
using mmt::Expression;
using mmt::Scope;
using mmt::Term;
using mmt::Token;

// "-80 [mV]", but not "2 * 40".
bool is_literal(const Expression& expression) {
  const std::vector<Term>& terms = expression.terms;
  return terms[0].kind == Term::Kind::number && (terms.size() == 1 || (terms.size() == 2 && terms[1].token.is("-"))) &&
         expression.text.find_first_of("(\n") == std::string_view::npos;
}

class ModelBuilder {
 public:
  ModelBuilder(const mmt::Source& source, Model& model)
      : source_(source),
        document_(source),
        model_(model),
        writer_(source, model.graph),
        nodes_(document_.variables.size()),
        state_indices_(document_.variables.size(), -1) {}

  void build() {
    model_.meta = document_.meta;
    model_.protocol = document_.protocol;
    check_names();
    list_states();
    for (const Declaration& variable : document_.variables) {
      if (!is_constant(variable)) continue;
      nodes_[variable.index] = model_.graph.leaf(Op::constant, static_cast<int>(model_.constants.size()));
      Variable& constant = model_.constants.emplace_back(described(variable, nodes_[variable.index]));
      const std::vector<Term>& terms = variable.expression.terms;
      constant.value = terms.size() == 1 ? terms[0].token.value : -terms[0].token.value;
    }
    for (const Declaration* variable : in_order_of_use()) write_equation(*variable);
    for (const Declaration& variable : document_.variables) {
      const NodeId node = nodes_[variable.index];
      if (!variable.is_state && variable.binding.empty() && model_.graph[node].varies)
        model_.intermediates.push_back(described(variable, node));
    }
    write_initial_values();
    find_labelled_parts();
  }

 private:
  static bool is_constant(const Declaration& variable) {
    return !variable.is_state && variable.binding.empty() && is_literal(variable.expression);
  }

  Variable described(const Declaration& variable, NodeId node) const {
    const Expression& expression = variable.expression;
    const std::size_t begin = expression.text.begin() - source_.text.begin();
    return {.name = variable.full_name,
            .unit = std::string(variable.unit.empty() && is_constant(variable) ? expression.unit : variable.unit),
            .description = variable.description,
            .line = variable.name.line,
            .node = node,
            .begin = begin,
            .end = begin + expression.text.size()};
  }

  const Declaration* find_top_level(std::string_view full_name) const {
    const std::size_t dot = full_name.find('.');
    const auto component = document_.components.find(full_name.substr(0, dot));
    if (dot == std::string_view::npos || component == document_.components.end()) return nullptr;
    const auto variable = component->second.variables.find(full_name.substr(dot + 1));
    return variable == component->second.variables.end() ? nullptr : variable->second;
  }

  const Declaration* find(std::string_view name, const Scope* scope) const {
    for (; scope != nullptr; scope = scope->parent) {
      if (const auto found = scope->variables.find(name); found != scope->variables.end()) return found->second;
      if (const auto found = scope->aliases.find(name); found != scope->aliases.end()) return &look_up(found->second);
    }
    return find_top_level(name);
  }

  const Declaration& look_up(const Token& name, const Scope* scope = nullptr) const {
    if (const Declaration* found = find(name.text, scope)) return *found;
    for (const auto& [component_name, component] : document_.components) {
      if (component.variables.contains(name.text))
        source_.fail(name.line, "{} is not defined here; did you mean {}.{}?", name.quoted(), component_name,
                     name.text);
    }
    source_.fail(name.line, "{} is not defined", name.quoted());
  }

  void check_names() const {
    for (const auto& [name, component] : document_.components) {
      for (const auto& [alias, target] : component.aliases) look_up(target);
    }
    for (const Declaration& variable : document_.variables) {
      if (const Declaration* outer = find(variable.name.text, variable.parent->parent))
        source_.fail(variable.name.line, "{} hides {}; give it another name", variable.name.quoted(), outer->full_name);
    }
  }

  void list_states() {
    for (const mmt::InitialValue& initial : document_.initial_values) {
      const Declaration& state = look_up(initial.state);
      if (!state.is_state) {
        source_.fail(initial.state.line, "{} has an initial value, so its equation must be dot({}) = ...",
                     state.full_name, state.name.text);
      }
      int& index = state_indices_[state.index];
      if (index >= 0) source_.fail(initial.state.line, "{} has two initial values", state.full_name);
      index = static_cast<int>(model_.states.size());
      model_.states.push_back(described(state, model_.graph.leaf(Op::state, index)));
      if (state.unit.empty() && is_literal(initial.expression)) model_.states.back().unit = initial.expression.unit;
    }
    for (const Declaration& variable : document_.variables) {
      if (variable.is_state && state_indices_[variable.index] < 0) {
        source_.fail(variable.name.line, "this state has no initial value; add \"{} = ...\" under [[model]]",
                     variable.full_name);
      }
    }
    if (model_.states.empty())
      source_.fail(document_.first_line, "the model has no state; add an equation such as dot(V) = -V");
    model_.derivatives.resize(model_.states.size());
  }

  // The variable whose equation must be worked out first, or null for the value of a state.
  const Declaration* dependency(const Term& reference, const Declaration& user) const {
    const Declaration& used = look_up(reference.token, &user);
    if (reference.kind == Term::Kind::name) return used.is_state ? nullptr : &used;
    if (!used.is_state) source_.fail(reference.token.line, "dot() needs a state, and {} is none", used.full_name);
    return &used;
  }

  std::vector<const Declaration*> in_order_of_use() const {
    enum class Mark { unseen, open, done };
    struct Visit {
      const Declaration* variable;
      std::size_t next_term = 0;
    };
    std::vector<Mark> marks(document_.variables.size());
    std::vector<const Declaration*> order;
    std::vector<Visit> path;
    const auto visit = [&](const Declaration* variable) {
      if (variable == nullptr || marks[variable->index] == Mark::done) return;
      if (marks[variable->index] == Mark::open) {
        std::vector<std::string_view> cycle;
        for (auto on = std::ranges::find(path, variable, &Visit::variable); on != path.end(); ++on)
          cycle.push_back(on->variable->full_name);
        source_.fail(variable->name.line, "{0} depends on itself: {1} -> {0}", cycle[0], fmt::join(cycle, " -> "));
      }
      marks[variable->index] = Mark::open;
      path.push_back({variable});
    };
    for (const Declaration& root : document_.variables) {
      for (visit(&root); !path.empty();) {
        const Declaration& variable = *path.back().variable;
        if (path.back().next_term == variable.expression.terms.size()) {
          marks[variable.index] = Mark::done;
          order.push_back(&variable);
          path.pop_back();
        } else if (const Term& term = variable.expression.terms[path.back().next_term++]; term.is_reference()) {
          visit(dependency(term, variable));
        }
      }
    }
    return order;
  }

  NodeId node_of(const Term& reference, const Scope* scope) const {
    const Declaration& used = look_up(reference.token, scope);
    const bool is_state_value = used.is_state && reference.kind == Term::Kind::name;
    return is_state_value ? model_.states[state_indices_[used.index]].node : nodes_[used.index];
  }

  void write_equation(const Declaration& variable) {
    NodeId& node = nodes_[variable.index];
    if (variable.binding == "time") {
      node = model_.graph.leaf(Op::time);
    } else if (variable.binding == "pace") {
      node = model_.graph.leaf(Op::pace);
      model_.has_stimulus = true;
    } else if (variable.binding == "diffusion_current") {
      // Files give it in units of their own, so diffusion is added to the potential instead.
      node = model_.graph.number(0);
    } else if (!is_constant(variable)) {
      node = writer_.write(variable.expression, [&](const Term& reference) { return node_of(reference, &variable); });
    }
    if (variable.is_state) model_.derivatives[state_indices_[variable.index]] = node;
  }

  void write_initial_values() {
    std::vector<NodeId> nodes;
    for (const mmt::InitialValue& initial : document_.initial_values) {
      nodes.push_back(writer_.write(initial.expression, [&](const Term& used) { return node_of(used, nullptr); }));
      if (model_.graph[nodes.back()].varies)
        source_.fail(initial.state.line, "an initial value can use only constants");
    }
    const std::vector<double> values = model_.graph.evaluate({.constants = model_.default_constants()});
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      model_.states[i].value = values[nodes[i]];
      if (!std::isfinite(values[nodes[i]]))
        source_.fail(document_.initial_values[i].state.line, "this initial value is {}", values[nodes[i]]);
    }
  }

  void find_labelled_parts() {
    // Myokit requires the time. Nothing but its unit is needed here.
    if (const auto time = document_.labels.find("time"); time != document_.labels.end()) {
      const Declaration& variable = *time->second;
      const std::string_view unit = variable.unit.empty() ? variable.expression.unit : variable.unit;
      if (unit == "ms" || unit == "s (0.001)") model_.time_unit = "ms";
      if (unit == "s") model_.time_unit = "s";
    }
    const auto label = document_.labels.find("membrane_potential");
    const Declaration* potential = label != document_.labels.end() ? label->second : find_top_level("membrane.V");
    if (potential == nullptr) potential = find_top_level("membrane.v");
    if (potential != nullptr && potential->is_state) model_.potential = state_indices_[potential->index];
  }

  const mmt::Source& source_;
  const mmt::Document document_;
  Model& model_;
  mmt::ExpressionWriter writer_;
  std::vector<NodeId> nodes_;  // of each variable's right-hand side
  std::vector<int> state_indices_;
};

std::string with_plain_line_ends(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!text.substr(i).starts_with("\r\n")) result += text[i] == '\r' ? '\n' : text[i];
  }
  return result;
}

}  // namespace

ModelPtr parse_model(std::string_view text, std::string_view file_name) {
  if (text.size() > max_model_bytes) {
    throw ModelError(fmt::format("{} has {} bytes, and a model may have {}", file_name, text.size(), max_model_bytes),
                     1);
  }
  if (text.find('\0') != std::string_view::npos)
    throw ModelError(fmt::format("{} is not UTF-8 text; save it in that encoding", file_name), 1);
  auto model = std::make_shared<Model>();
  model->source = with_plain_line_ends(without_bom(text));
  const mmt::Source source{model->source, file_name};
  ModelBuilder(source, *model).build();
  const auto name = model->meta.find("name");
  const bool named = name != model->meta.end() && !name->second.empty();
  model->name = named ? name->second : std::filesystem::path(file_name).stem().string();
  remove_singularities(*model);

  const std::vector<double> values = model->graph.evaluate({model->initial_state(), model->default_constants()});
  for (Variable& variable : model->intermediates) variable.value = values[variable.node];
  return model;
}

}  // namespace rotor::cell
