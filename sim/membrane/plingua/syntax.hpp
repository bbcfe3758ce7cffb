#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sim/membrane/plingua/builder.hpp"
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
  std::optional<LabelSyntax> environment;
};

// `[u --> v]'h` is kept as `[u]'h --> [v]'h`.
struct RuleSyntax {
  std::optional<Expression> priority;
  MultisetSyntax left_outside;
  MembraneSyntax left;
  bool two_way = false;
  std::vector<MultisetSyntax> right_outside;  // before and after the membranes
  std::vector<MembraneSyntax> right;
  std::optional<std::string_view> pattern;  // a spiking rule's regular expression
  std::optional<Expression> parameter;      // after "::": a probability or a delay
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
  unsigned end = 0;  // just past its ';'; 0 where it has none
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
  std::optional<LabelSyntax> environment;
  bool adds = false;
  MultisetSyntax objects;
};
// `@marcs = (1,2), (2,3)` and its like in a spiking system. Pairs lie one after the other.
struct SetNetwork {
  NetworkPart part = NetworkPart::Neurons;
  std::vector<LabelSyntax> labels;
  std::vector<Expression> numbers;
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
  std::variant<Block, Assignment, Evaluation, SetStructure, SetObjects, SetNetwork, RuleSyntax, Branch, Loop, Return>
      action;
  std::vector<Range> ranges;
};

struct Module {
  unsigned offset = 0;
  std::vector<std::string_view> parameters;
  Block body;
  std::string error;  // in its syntax, to be raised if it is called
};

enum class SystemType { Membranes, Spiking, Probabilistic };

struct Program {
  SystemType type = SystemType::Membranes;
  ModelKind kind = ModelKind::ActiveMembranes;
  std::string model_name;
  bool version5 = false;
  Block globals;
  std::map<std::string, Module> modules;  // by lower-case name
  std::vector<std::string> warnings;
};

Program parse(const Source& source);

}  // namespace rotor::membrane::plingua
