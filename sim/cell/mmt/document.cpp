#include "sim/cell/mmt/document.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "sim/cell/model.hpp"

namespace rotor::cell::mmt {
namespace {

constexpr std::size_t max_parameters = 100;

class DocumentReader {
 public:
  DocumentReader(const Source& source, Document& document) : source_(source), document_(document) {}

  void read() {
    const std::vector<Line> lines = read_lines(source_);
    if (lines.empty() || lines[0].section != "model")
      source_.fail(lines.empty() ? 1 : lines[0].number, "a model file starts with the line [[model]]");
    document_.first_line = lines[0].number;
    bool in_protocol = false;
    for (const Line& line : std::span(lines).subspan(1)) {
      TokenStream tokens(source_, line);
      if (!line.section.empty()) {
        if (line.section == "model" || in_protocol) source_.fail(line.number, "a file has this section only once");
        in_protocol = true;
      } else if (in_protocol) {
        read_protocol_row(line, tokens);
      } else if (tokens.peek().kind == Token::Kind::brackets) {
        open_component(line, tokens);
      } else if (component_ == nullptr) {
        read_header_line(line, tokens);
      } else {
        read_component_line(line, tokens);
      }
      tokens.expect_end();
    }
  }

 private:
  // A variable whose indented lines are being read.
  struct OpenVariable {
    Declaration* variable;
    int indent;
    int inner_indent = 0;  // until its first line
  };

  Expression read_value(TokenStream& tokens) const {
    const int line = tokens.peek().line;
    Expression expression = parse_expression(tokens, document_.functions);
    if (expression.is_condition)
      source_.fail(line, "a value must be a number, not a condition; use if(condition, 1, 0)");
    return expression;
  }

  void read_header_line(const Line& line, TokenStream& tokens) {
    if (!line.key.empty()) {
      document_.meta[std::string(line.key)] = *line.text;
    } else if (tokens.peek(1).is("(") && !tokens.peek().is("dot")) {
      read_function(tokens);
    } else {
      if (!tokens.peek().is("dot") && !is_name(tokens.peek().text)) return read_initial_value(tokens);
      source_.fail(line.number,
                   "equations belong under a [component]; before the first, a line gives an initial value, as in "
                   "membrane.V = -80");
    }
  }

  void read_initial_value(TokenStream& tokens) {
    const Token& state = tokens.expect_name(true);
    if (std::ssize(document_.initial_values) == max_states)
      source_.fail(state.line, "a model may have {} states at most", max_states);
    tokens.expect("=");
    document_.initial_values.push_back({state, read_value(tokens)});
  }

  void read_function(TokenStream& tokens) {
    const Token& name = tokens.expect_name(false);
    if (is_built_in_function(name.text)) source_.fail(name.line, "{} is a built-in function", name.quoted());
    Function function;
    const auto is_parameter = [&](const Token& token) {
      return std::ranges::count(function.parameters, token.text) != 0;
    };
    tokens.expect("(");
    while (!tokens.take_if(")")) {
      if (!function.parameters.empty()) tokens.expect(",");
      const Token& parameter = tokens.expect_name(false);
      if (is_parameter(parameter)) source_.fail(parameter.line, "two arguments are called {}", parameter.quoted());
      if (function.parameters.size() == max_parameters)
        source_.fail(parameter.line, "a function may have {} arguments at most", max_parameters);
      function.parameters.push_back(parameter.text);
    }
    tokens.expect("=");
    function.body = parse_expression(tokens, document_.functions);
    for (const Term& term : function.body.terms) {
      if (term.kind == Term::Kind::derivative || (term.kind == Term::Kind::name && !is_parameter(term.token)))
        source_.fail(term.token.line, "a function sees only its arguments' values, and not {}", term.token.quoted());
    }
    const int count = static_cast<int>(function.parameters.size());
    if (!document_.functions.try_emplace({name.text, count}, std::move(function)).second)
      source_.fail(name.line, "the function {} is defined twice", name.quoted());
  }

  void open_component(const Line& line, TokenStream& tokens) {
    const Token& name = tokens.take();
    if (!is_name(name.text) || is_reserved(name.text))
      source_.fail(line.number, "{} cannot be the name of a component", name.quoted());
    const auto [entry, is_new] = document_.components.try_emplace(name.text, Scope{std::string(name.text)});
    if (!is_new) source_.fail(line.number, "the component {} is opened twice", name.quoted());
    component_ = &entry->second;
    open_.clear();
  }

  // The variable that a line is indented under, or null.
  Declaration* owner_of(const Line& line) {
    while (!open_.empty() && line.indent <= open_.back().indent) open_.pop_back();
    if (open_.empty()) {
      if (line.indent != 0) source_.fail(line.number, "this line is indented, but under no variable");
      return nullptr;
    }
    OpenVariable& open = open_.back();
    if (open.inner_indent == 0) open.inner_indent = line.indent;
    if (line.indent != open.inner_indent) source_.fail(line.number, "this line's indentation matches no line above it");
    return open.variable;
  }

  void read_component_line(const Line& line, TokenStream& tokens) {
    Declaration* const owner = owner_of(line);
    const Token& first = tokens.peek();
    if (!line.key.empty()) {
      if (owner != nullptr && line.key == "desc") owner->description = *line.text;
    } else if (first.is("use") && owner == nullptr) {
      read_aliases(tokens);
    } else if (first.is("in") || first.is("bind") || first.is("label")) {
      if (owner == nullptr)
        source_.fail(line.number, "indent {} under the variable that it belongs to", first.quoted());
      read_attributes(tokens, *owner);
    } else {
      read_variable(line, tokens, owner);
    }
  }

  void check_unused(const Scope& scope, const Token& name) const {
    if (scope.variables.contains(name.text) || scope.aliases.contains(name.text))
      source_.fail(name.line, "{} is defined twice in {}", name.quoted(), scope.full_name);
  }

  void read_aliases(TokenStream& tokens) {
    tokens.take();
    do {
      const Token& target = tokens.expect_name(true);
      Token alias = target;
      alias.text.remove_prefix(target.text.find('.') + 1);
      if (tokens.take_if("as")) alias = tokens.expect_name(false);
      const auto earlier = component_->aliases.find(alias.text);
      const bool is_repeated = earlier != component_->aliases.end() && earlier->second.text == target.text;
      if (!is_repeated) check_unused(*component_, alias);
      component_->aliases[alias.text] = target;
    } while (tokens.take_if(","));
  }

  void read_variable(const Line& line, TokenStream& tokens, Declaration* owner) {
    if (std::ssize(document_.variables) == max_variables)
      source_.fail(line.number, "a model may have {} variables at most", max_variables);
    if (std::ssize(open_) > max_variable_depth)
      source_.fail(line.number, "variables may be nested {} deep at most", max_variable_depth);
    Declaration& variable = document_.variables.emplace_back();
    variable.index = static_cast<int>(document_.variables.size()) - 1;
    variable.is_state = tokens.peek(1).is("(") && tokens.take_if("dot");
    if (variable.is_state) tokens.take();
    variable.name = tokens.expect_name(false);
    if (variable.is_state) tokens.expect(")");
    if (variable.is_state && owner != nullptr)
      source_.fail(line.number, "a state cannot be nested in another variable");

    Scope& scope = owner != nullptr ? *owner : *component_;
    check_unused(scope, variable.name);
    scope.variables[variable.name.text] = &variable;
    variable.parent = &scope;
    variable.full_name = fmt::format("{}.{}", scope.full_name, variable.name.text);
    if (variable.full_name.size() > max_name_length)
      source_.fail(line.number, "a variable's full name may have {} characters at most", max_name_length);

    tokens.expect("=");
    variable.expression = read_value(tokens);
    read_attributes(tokens, variable);
    variable.description = line.text.value_or("");
    open_.push_back({&variable, line.indent});
  }

  void read_attributes(TokenStream& tokens, Declaration& variable) {
    if (tokens.take_if("in")) variable.unit = tokens.expect(Token::Kind::brackets, "a unit such as [mV]").text;
    if (tokens.take_if("bind")) {
      if (variable.is_state) source_.fail(tokens.peek().line, "a state cannot be bound");
      if (!variable.binding.empty()) source_.fail(tokens.peek().line, "{} is bound twice", variable.full_name);
      variable.binding = read_label(tokens, variable);
    }
    if (tokens.take_if("label")) read_label(tokens, variable);
  }

  std::string_view read_label(TokenStream& tokens, const Declaration& variable) {
    const Token& label = tokens.expect_name(false);
    const auto [entry, is_new] = document_.labels.try_emplace(label.text, &variable);
    if (!is_new) source_.fail(label.line, "{} already marks {}", label.quoted(), entry->second->full_name);
    return label.text;
  }

  void read_protocol_row(const Line& line, TokenStream& tokens) {
    const auto number = [&] {
      const bool negative = tokens.take_if("-");
      if (!negative) tokens.take_if("+");
      const double value =
          tokens.expect(Token::Kind::number, "five numbers: level, start, length, period, count").value;
      return negative ? -value : value;
    };
    Protocol& protocol = document_.protocol;
    PulseTrain row;
    row.pulse.level = number();
    if (!tokens.take_if("next")) {
      row.start = number();
    } else if (!protocol.empty()) {
      if (protocol.back().period != 0) source_.fail(line.number, "'next' cannot follow a row that repeats");
      row.start = protocol.back().start + protocol.back().pulse.length;
    }
    row.pulse.length = number();
    row.period = number();
    row.count = number();
    if (std::min({row.start, row.pulse.length, row.period, row.count}) < 0)
      source_.fail(line.number, "only the level of a pulse can be negative");
    if (row.count != std::floor(row.count) || (row.period == 0 && row.count != 0))
      source_.fail(line.number, "the count must be a whole number, and 0 if the period is");
    if (row.period != 0 && row.pulse.length > row.period)
      source_.fail(line.number, "the pulse is longer than its period");
    if (!starts_.insert(row.start).second) source_.fail(line.number, "two rows start at {}", row.start);
    protocol.push_back(row);
  }

  const Source& source_;
  Document& document_;
  Scope* component_ = nullptr;
  std::vector<OpenVariable> open_;
  std::set<double> starts_;
};

}  // namespace

Document::Document(const Source& source) { DocumentReader(source, *this).read(); }

}  // namespace rotor::cell::mmt
