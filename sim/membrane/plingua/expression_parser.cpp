#include "sim/membrane/plingua/expression_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "sim/membrane/limits.hpp"

namespace rotor::membrane::plingua {
namespace {

using Kind = Expression::Kind;

[[noreturn]] void refuse_nesting(const Tokens& tokens) {
  tokens.refuse_here(fmt::format("this is nested deeper than the limit of {} levels", limits::nesting));
}

std::vector<Expression> only(Expression operand) {
  std::vector<Expression> operands;
  operands.push_back(std::move(operand));
  return operands;
}

}  // namespace

Nested::Nested(int& depth, const Tokens& tokens) : depth_(depth) {
  if (++depth_ > limits::nesting) refuse_nesting(tokens);
}

Expression ExpressionParser::combine(Kind kind, const Token& token, std::vector<Expression> operands) const {
  int height = 1;
  for (const Expression& operand : operands) height = std::max(height, operand.height + 1);
  if (height > limits::nesting) refuse_nesting(tokens_);
  return {.kind = kind, .offset = token.offset, .text = token.text, .height = height, .operands = std::move(operands)};
}

Expression ExpressionParser::combine(const Token& operation, Expression left, Expression right) const {
  std::vector<Expression> operands = only(std::move(left));
  operands.push_back(std::move(right));
  return combine(Kind::Binary, operation, std::move(operands));
}

// How tightly the next token binds as an operator; 0 if it is none. The order is C's, but for version 4's power.
int ExpressionParser::strength(bool comparisons) const {
  if (!tokens_.at(TokenKind::Mark)) return 0;
  if (tokens_.at("^")) return version5_ ? 4 : 11;
  if (tokens_.at_any({"*", "/", "%"})) return 10;
  if (tokens_.at_any({"+", "-"})) return 9;
  if (tokens_.at_any({"<<", ">>"})) return 8;
  if (comparisons && tokens_.at_any({"<", "<=", ">", ">="})) return 7;
  if (comparisons && tokens_.at_any({"==", "!=", "<>"})) return 6;
  return tokens_.at("&") ? 5 : tokens_.at("|") ? 3 : tokens_.at("&&") ? 2 : tokens_.at("||") ? 1 : 0;
}

Expression ExpressionParser::expression() {
  const Nested nested(depth_, tokens_);
  Expression condition = binary(1, true);
  if (!tokens_.at("?")) return condition;
  const Token& mark = tokens_.take();
  std::vector<Expression> operands = only(std::move(condition));
  operands.push_back(expression());
  tokens_.expect(":");
  operands.push_back(expression());
  return combine(Kind::Choice, mark, std::move(operands));
}

Expression ExpressionParser::binary(int weakest, bool comparisons) {
  Expression left = atom();
  for (int level = strength(comparisons); level >= weakest; level = strength(comparisons)) {
    const Token& operation = tokens_.take();
    left = combine(operation, std::move(left), binary(level + 1, comparisons));
  }
  return left;
}

Expression ExpressionParser::atom() {
  const auto applied = [&](Kind kind, const Token& token) {
    const Nested nested(depth_, tokens_);
    return combine(kind, token, only(atom()));
  };
  if (tokens_.at_any({"+", "-", "!", "~"})) return applied(Kind::Unary, tokens_.take());
  if (tokens_.at_any({"@log", "@ceil", "@floor", "@round"})) return applied(Kind::Call, tokens_.take());
  if (tokens_.at(TokenKind::Number)) return number();
  if (tokens_.at(TokenKind::String)) return combine(Kind::String, tokens_.take(), {});
  if (tokens_.at(TokenKind::Name)) return tokens_.at("(", 1) ? call() : name();
  if (!tokens_.accept("(")) tokens_.expected("a number, a variable or '('");
  if (tokens_.at_any({"int_t", "long_t", "double_t"}) && tokens_.at(")", 1)) {
    const Token& type = tokens_.take();
    tokens_.take();
    return applied(Kind::Call, type);
  }
  Expression inner = expression();
  tokens_.expect(")");
  return inner;
}

Expression ExpressionParser::number() {
  const std::string_view text = tokens_.peek().text;
  double value = 0;
  if (std::from_chars(text.begin(), text.end(), value).ec != std::errc()) {
    tokens_.refuse_here("this number is out of range");
  }
  const bool whole = text.find_first_of(".eE") == std::string_view::npos;
  Expression number = combine(whole ? Kind::Integer : Kind::Real, tokens_.take(), {});
  number.number = value;
  return number;
}

std::vector<Expression> ExpressionParser::list_until(std::string_view closer) {
  std::vector<Expression> list;
  do {
    list.push_back(expression());
  } while (tokens_.accept(","));
  tokens_.expect(closer);
  return list;
}

Expression ExpressionParser::name() {
  const Token& word = tokens_.expect(TokenKind::Name, "a name");
  return combine(Kind::Name, word, tokens_.accept("{") ? list_until("}") : std::vector<Expression>());
}

Expression ExpressionParser::call() {
  const Token& word = tokens_.expect(TokenKind::Name, "the name of a module");
  const bool has_arguments = tokens_.accept("(") && !tokens_.accept(")");
  return combine(Kind::Call, word, has_arguments ? list_until(")") : std::vector<Expression>());
}

}  // namespace rotor::membrane::plingua
