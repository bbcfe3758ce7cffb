#pragma once

#include <functional>
#include <map>

#include "sim/cell/graph.hpp"
#include "sim/cell/mmt/lines.hpp"

namespace rotor::cell::mmt {

struct Function;

struct Term {
  enum class Kind { number, name, derivative, built_in, call };
  using Build = NodeId (*)(Graph& graph, std::span<const NodeId> arguments);

  Kind kind = Kind::number;
  Token token;
  int arguments = 0;
  Build build = nullptr;               // of an operator or built-in function
  const Function* function = nullptr;  // of a call

  bool is_reference() const { return kind == Kind::name || kind == Kind::derivative; }
};

struct Expression {
  std::vector<Term> terms;  // in postfix order
  bool is_condition = false;
  std::string_view text;  // within the source, up to the last unit
  std::string_view unit;  // the last one written
};

struct Function {
  std::vector<std::string_view> parameters;
  Expression body;
};

// By name and number of parameters.
using Functions = std::map<std::pair<std::string_view, int>, Function>;

// Stops at the first token that cannot continue it.
Expression parse_expression(TokenStream& tokens, const Functions& functions);
bool is_built_in_function(std::string_view name);

// Adds expressions to a graph, with their calls written out, and refuses to pass the limits on size.
class ExpressionWriter {
 public:
  using Resolve = std::function<NodeId(const Term& reference)>;

  ExpressionWriter(const Source& source, Graph& graph) : source_(source), graph_(graph) {}

  NodeId write(const Expression& expression, const Resolve& resolve);

 private:
  const Source& source_;
  Graph& graph_;
  int operations_ = 0;
  int calls_open_ = 0;
};

}  // namespace rotor::cell::mmt
