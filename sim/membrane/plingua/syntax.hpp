#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sim/membrane/model.hpp"
#include "sim/membrane/source.hpp"

// A P-Lingua file as written. Every `offset` is a place in its Source, whose text the views point into.
namespace rotor::membrane::plingua {

struct Expression {
  // A Name is a variable, an object or a label, depending on where it stands; its operands are its indices.
  enum class Kind : unsigned char { Integer, Real, String, Name, Unary, Binary, Choice, Call };
  Kind kind = Kind::Integer;
  unsigned offset = 0;
  std::string_view text;
  double number = 0;
  int height = 1;
  std::vector<Expression> operands;
};

struct ObjectSyntax {
  std::vector<Expression> parts;  // one name, or those of a string object <a.b>
  bool is_string = false;
  std::optional<Expression> copies;
};

struct MultisetSyntax {
  bool written = false;    // true for '#' too
  bool dissolves = false;  // holds @d
  std::vector<ObjectSyntax> objects;
};

struct LabelSyntax {
  Expression value;
  bool computed = false;  // in braces
};

struct MembraneSyntax {
  unsigned offset = 0;
  Charge charge = Charge::Neutral;
  MultisetSyntax objects;
  std::vector<MembraneSyntax> children;
  std::optional<LabelSyntax> label;
};

// `[u --> v]'h` is kept as `[u]'h --> [v]'h`.
struct RuleSyntax {
  std::optional<Expression> priority;
  MultisetSyntax left_outside;
  MembraneSyntax left;
  bool two_way = false;
  std::vector<MultisetSyntax> right_outside;  // before and after the membranes
  std::vector<MembraneSyntax> right;
};

struct Statement;

// `low <= variable <= high`, or the condition `low <> high` when there is no variable.
struct Range {
  Expression low;
  bool skips_low = false;
  std::string_view variable;
  bool skips_high = false;
  Expression high;
};

struct Assignment {
  Expression target;
  Expression value;
};
struct Evaluation {
  Expression call;
};
struct SetStructure {
  std::optional<LabelSyntax> parent;  // for `@mu(h) += ...`
  MembraneSyntax tree;
};
struct SetObjects {
  LabelSyntax label;
  bool adds = false;
  MultisetSyntax objects;
};
struct Block {
  std::vector<Statement> statements;
};
struct Branch {
  Expression condition;
  Block then;
  Block otherwise;
};
struct Loop {
  std::optional<Expression> condition;
  bool runs_once_first = false;
  Block body;
};
struct Return {
  std::optional<Expression> value;
};

struct Statement {
  unsigned offset = 0;
  std::variant<Block, Assignment, Evaluation, SetStructure, SetObjects, RuleSyntax, Branch, Loop, Return> action;
  std::vector<Range> ranges;
};

struct Module {
  unsigned offset = 0;
  std::vector<std::string_view> parameters;
  Block body;
};

struct Program {
  ModelKind kind = ModelKind::ActiveMembranes;
  std::string model_name;
  bool version5 = false;
  Block globals;
  std::map<std::string, Module> modules;  // by lower-case name
  std::vector<std::string> warnings;
};

Program parse(const Source& source);

}  // namespace rotor::membrane::plingua
