#include "sim/cell/mmt/expression.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "sim/cell/model.hpp"

namespace rotor::cell::mmt {
namespace {

using Arguments = std::span<const NodeId>;

template <Op Operation>
NodeId plain(Graph& graph, Arguments x) {
  return graph.make(Operation, x[0], x.size() > 1 ? x[1] : 0);
}
template <Op Operation>
NodeId swapped(Graph& graph, Arguments x) {
  return graph.make(Operation, x[1], x[0]);
}
NodeId unequal(Graph& graph, Arguments x) { return graph.make(Op::logical_not, plain<Op::equal>(graph, x)); }
NodeId quotient(Graph& graph, Arguments x) { return graph.make(Op::floor, plain<Op::divide>(graph, x)); }
NodeId modulo(Graph& graph, Arguments x) {
  return graph.make(Op::subtract, x[0], graph.make(Op::multiply, x[1], quotient(graph, x)));
}
NodeId ceiling(Graph& graph, Arguments x) {
  return graph.make(Op::negate, graph.make(Op::floor, graph.make(Op::negate, x[0])));
}
NodeId log_base_10(Graph& graph, Arguments x) {
  const NodeId natural = graph.make(Op::log, x[0]);
  return graph.make(Op::divide, natural, graph.number(std::numbers::ln10));
}
NodeId logarithm(Graph& graph, Arguments x) {
  const NodeId natural = graph.make(Op::log, x[0]);
  return x.size() == 1 ? natural : graph.make(Op::divide, natural, graph.make(Op::log, x[1]));
}
NodeId piecewise(Graph& graph, Arguments x) {
  NodeId result = x.back();
  for (std::size_t i = x.size() - 1; i > 0; i -= 2) result = graph.make(Op::select, x[i - 2], x[i - 1], result);
  return result;
}

// Higher binds tighter, and all group from the left.
enum Level { logic = 1, comparison, sum, product, prefix, power };

struct Operator {
  std::string_view text;
  Level level;
  Term::Build build;
};

constexpr Operator operators[] = {
    {"and", logic, plain<Op::logical_and>},
    {"or", logic, plain<Op::logical_or>},
    {"==", comparison, plain<Op::equal>},
    {"!=", comparison, unequal},
    {"<", comparison, plain<Op::less>},
    {">", comparison, swapped<Op::less>},
    {"<=", comparison, plain<Op::less_equal>},
    {">=", comparison, swapped<Op::less_equal>},
    {"+", sum, plain<Op::add>},
    {"-", sum, plain<Op::subtract>},
    {"*", product, plain<Op::multiply>},
    {"/", product, plain<Op::divide>},
    {"//", product, quotient},
    {"%", product, modulo},
    {"^", power, plain<Op::power>},
};

const std::map<std::string_view, Term::Build> built_in_functions{
    {"sqrt", plain<Op::sqrt>}, {"exp", plain<Op::exp>},   {"log", logarithm},          {"log10", log_base_10},
    {"sin", plain<Op::sin>},   {"cos", plain<Op::cos>},   {"tan", plain<Op::tan>},     {"asin", plain<Op::asin>},
    {"acos", plain<Op::acos>}, {"atan", plain<Op::atan>}, {"floor", plain<Op::floor>}, {"ceil", ceiling},
    {"abs", plain<Op::abs>},   {"if", piecewise},         {"piecewise", piecewise},
};

// Each parsing function returns whether what it read is a condition.
class ExpressionParser {
 public:
  ExpressionParser(TokenStream& tokens, const Functions& functions) : tokens_(tokens), functions_(functions) {}

  Expression parse() {
    const Token& first = tokens_.peek();
    result_.is_condition = parse_above(0);
    const Token& last = tokens_.previous();
    const Token& last_but_unit = last.kind == Token::Kind::brackets ? *(&last - 1) : last;
    result_.text = {first.text.begin(), last_but_unit.text.end()};
    return std::move(result_);
  }

 private:
  void require(bool is_condition, bool wanted, const Token& user) const {
    if (is_condition == wanted) return;
    tokens_.source().fail(user.line, "{} needs {}", user.quoted(),
                          wanted ? "a condition here, not a number" : "a number here, not a condition");
  }

  void add_built_in(const Token& token, int arguments, Term::Build build) {
    result_.terms.push_back({Term::Kind::built_in, token, arguments, build});
  }

  bool parse_above(int level) {
    if (++depth_ > max_expression_depth)
      tokens_.source().fail(tokens_.peek().line, "an expression may be nested {} deep at most", max_expression_depth);
    bool is_condition = parse_operand();
    while (true) {
      const Token& token = tokens_.peek();
      const Operator* found = std::ranges::find_if(operators, [&](const Operator& o) { return token.is(o.text); });
      if (found == std::end(operators) || found->level <= level) break;
      tokens_.take();
      require(is_condition, found->level == logic, token);
      require(parse_above(found->level), found->level == logic, token);
      add_built_in(token, 2, found->build);
      is_condition = found->level <= comparison;
    }
    --depth_;
    return is_condition;
  }

  bool parse_operand() {
    Token token = tokens_.peek();
    if (tokens_.take_if("(")) {
      const bool is_condition = parse_above(0);
      tokens_.expect(")");
      return is_condition;
    }
    if (tokens_.take_if("+") || tokens_.take_if("-") || tokens_.take_if("not")) {
      require(parse_above(prefix), token.is("not"), token);
      if (!token.is("+")) add_built_in(token, 1, token.is("-") ? plain<Op::negate> : plain<Op::logical_not>);
      return token.is("not");
    }
    if (token.kind == Token::Kind::number || token.is("infinity") || token.is("nan")) {
      tokens_.take();
      if (token.kind == Token::Kind::name) token.value = token.is("nan") ? std::nan("") : HUGE_VAL;
      if (tokens_.peek().kind == Token::Kind::brackets) result_.unit = tokens_.take().text;
      result_.terms.push_back({Term::Kind::number, token});
      return false;
    }
    if (token.kind != Token::Kind::name || is_reserved(token.text)) tokens_.fail_expecting("a number, a name or '('");
    tokens_.take();
    if (tokens_.take_if("(")) return parse_call(token);
    result_.terms.push_back({Term::Kind::name, token});
    return false;
  }

  bool parse_call(const Token& name) {
    if (name.is("dot")) {
      result_.terms.push_back({Term::Kind::derivative, tokens_.expect(Token::Kind::name, "the name of a state")});
      tokens_.expect(")");
      return false;
    }
    std::vector<bool> conditions;
    if (!tokens_.peek().is(")")) {
      do conditions.push_back(parse_above(0));
      while (tokens_.take_if(","));
    }
    tokens_.expect(")");
    const int count = static_cast<int>(conditions.size());
    const bool chooses = name.is("if") || name.is("piecewise");
    const auto built_in = built_in_functions.find(name.text);
    if (built_in != built_in_functions.end()) check_count(name, count);
    for (int i = 0; i < count; ++i) require(conditions[i], chooses && i % 2 == 0 && i != count - 1, name);
    if (built_in != built_in_functions.end()) {
      add_built_in(name, count, built_in->second);
      return false;
    }
    const auto function = functions_.find({name.text, count});
    if (function == functions_.end()) {
      tokens_.source().fail(name.line,
                            "there is no function {} of {} argument{}; one can be defined under [[model]], as in "
                            "f(x) = x * x",
                            name.quoted(), count, count == 1 ? "" : "s");
    }
    result_.terms.push_back({Term::Kind::call, name, count, nullptr, &function->second});
    return function->second.body.is_condition;
  }

  void check_count(const Token& name, int count) const {
    const auto check = [&](bool right, std::string_view wanted) {
      if (!right) tokens_.source().fail(name.line, "{} takes {}, not {}", name.quoted(), wanted, count);
    };
    if (name.is("if")) return check(count == 3, "3 arguments");
    if (name.is("piecewise")) return check(count >= 3 && count % 2 == 1, "an odd number of arguments, from 3");
    if (name.is("log")) return check(count == 1 || count == 2, "1 or 2 arguments");
    check(count == 1, "1 argument");
  }

  TokenStream& tokens_;
  const Functions& functions_;
  Expression result_;
  int depth_ = 0;
};

}  // namespace

Expression parse_expression(TokenStream& tokens, const Functions& functions) {
  return ExpressionParser(tokens, functions).parse();
}

bool is_built_in_function(std::string_view name) { return name == "dot" || built_in_functions.contains(name); }

NodeId ExpressionWriter::write(const Expression& expression, const Resolve& resolve) {
  std::vector<NodeId> stack;
  for (const Term& term : expression.terms) {
    if (++operations_ > max_operations || graph_.size() > max_operations)
      source_.fail(term.token.line, "a model may have {} operations at most, with its calls written out",
                   max_operations);
    const Arguments arguments = std::span(stack).last(term.arguments);
    NodeId result = 0;
    if (term.kind == Term::Kind::number) {
      result = graph_.number(term.token.value);
    } else if (term.is_reference()) {
      result = resolve(term);
    } else if (term.kind == Term::Kind::built_in) {
      result = term.build(graph_, arguments);
    } else {
      if (++calls_open_ > max_expression_depth)
        source_.fail(term.token.line, "functions may call each other {} deep at most", max_expression_depth);
      const std::vector<std::string_view>& parameters = term.function->parameters;
      result = write(term.function->body, [&](const Term& parameter) {
        return arguments[std::ranges::find(parameters, parameter.token.text) - parameters.begin()];
      });
      --calls_open_;
    }
    stack.resize(stack.size() - term.arguments);
    stack.push_back(result);
  }
  return stack.back();
}

}  // namespace rotor::cell::mmt
