#pragma once

#include "sim/membrane/plingua/syntax.hpp"
#include "sim/membrane/plingua/tokens.hpp"

namespace rotor::membrane::plingua {

// Counts one level of nesting while it lives, and refuses to go past the limit.
class Nested {
 public:
  Nested(int& depth, const Tokens& tokens);
  Nested(const Nested&) = delete;
  Nested& operator=(const Nested&) = delete;
  ~Nested() { --depth_; }

 private:
  int& depth_;
};

class ExpressionParser {
 public:
  ExpressionParser(Tokens& tokens, bool version5) : tokens_(tokens), version5_(version5) {}

  Expression expression();
  // An expression that leaves comparisons to the range around it.
  Expression bound() { return binary(1, false); }
  Expression atom();
  // NAME [ "{" expression {"," expression} "}" ]
  Expression name();
  // NAME [ "(" [expression {"," expression}] ")" ]
  Expression call();

  Expression combine(Expression::Kind kind, const Token& token, std::vector<Expression> operands) const;
  Expression combine(const Token& operation, Expression left, Expression right) const;

 private:
  Expression binary(int weakest, bool comparisons);
  Expression number();
  std::vector<Expression> list_until(std::string_view closer);
  int strength(bool comparisons) const;

  Tokens& tokens_;
  bool version5_;
  int depth_ = 0;
};

}  // namespace rotor::membrane::plingua
