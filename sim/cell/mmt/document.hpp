#pragma once

#include <deque>

#include "sim/cell/mmt/expression.hpp"
#include "sim/cell/protocol.hpp"

// What a .mmt file declares, before any name is looked up.
namespace rotor::cell::mmt {

struct Declaration;

// A component, or a variable with others nested in it.
struct Scope {
  std::string full_name;
  const Scope* parent = nullptr;  // null for a component
  std::map<std::string_view, Declaration*> variables;
  std::map<std::string_view, Token> aliases;  // a component's, to "component.variable"
};

struct Declaration : Scope {
  int index = 0;  // in the file's order
  Token name;
  bool is_state = false;
  Expression expression;
  std::string_view unit;
  std::string_view binding;
  std::string description;
};

struct InitialValue {
  Token state;
  Expression expression;
};

// It points into itself and the source, so it is neither copied nor moved.
struct Document {
  explicit Document(const Source& source);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  int first_line = 1;
  std::map<std::string, std::string> meta;
  Functions functions;
  std::vector<InitialValue> initial_values;
  std::map<std::string_view, Scope> components;
  std::deque<Declaration> variables;
  std::map<std::string_view, const Declaration*> labels;  // bindings too
  Protocol protocol;
};

}  // namespace rotor::cell::mmt
