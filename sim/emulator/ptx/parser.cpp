#include <algorithm>
#include <array>
#include <bit>

#include "sim/emulator/limits.hpp"
#include "sim/emulator/ptx/lexer.hpp"
#include "sim/emulator/ptx/syntax.hpp"
#include "support/error.hpp"

namespace rotor::emulator::ptx {
namespace {

bool is_space(std::string_view word) {
  return word == ".reg" || word == ".param" || word == ".local" || word == ".shared" || word == ".global" ||
         word == ".const";
}

class Parser {
 public:
  explicit Parser(std::string_view text) : in_(text) {}

  Unit unit() {
    if (in_.peek() != ".version") in_.fail_expecting(".version");
    while (!in_.peek().empty()) directive();
    return std::move(unit_);
  }

 private:
  void directive() {
    const bool external = in_.accept(".extern");
    const std::string_view word = in_.peek();
    if (word == ".version" || word == ".target") {
      in_.skip_line();
    } else if (word == ".visible" || word == ".weak" || word == ".common") {
      in_.take();
    } else if (in_.accept(".address_size")) {
      in_.expect("64");
    } else if (in_.accept(".file")) {
      const int number = in_.take_count();
      if (!in_.peek().starts_with('"')) in_.fail_expecting("a file name");
      unit_.files[number] = in_.peek().substr(1, in_.peek().size() - 2);
      in_.skip_line();
    } else if (word == ".section") {
      skip_past("}");
    } else if (word == ".pragma" || word == ".alias") {
      skip_past(";");
    } else if (word == ".entry" || word == ".func") {
      function();
    } else if (is_space(word)) {
      for (Variable& variable : declarations()) {
        variable.external = external;
        unit_.variable_index[variable.name] = int(unit_.variables.size());
        unit_.variables.push_back(std::move(variable));
      }
    } else {
      in_.fail_expecting("a directive");
    }
  }

  void skip_past(std::string_view token) {
    while (in_.take() != token) {
    }
  }

  // The space, alignment and type that a declaration starts with.
  Variable attributes() {
    Variable variable{.space = in_.take(), .alignment = 0};
    bool of_pointee = false, vector = false;
    while (in_.peek().starts_with('.')) {
      const std::string_view word = in_.take();
      if (word.ends_with(".align")) {
        const std::size_t alignment = in_.take_count();
        if (!std::has_single_bit(alignment)) in_.fail("an alignment must be a power of two");
        if (!of_pointee && word == ".align") variable.alignment = alignment;
      } else if (word == ".attribute") {
        skip_past(")");
      } else if (const auto type = type_named(word.substr(1))) {
        variable.type = type;
      }
      of_pointee |= word == ".ptr";
      vector |= word == ".v2" || word == ".v4";
    }
    if (vector) variable.type.reset();
    variable.bytes = variable.type ? variable.type->bytes() : 0;
    variable.alignment = std::max({variable.alignment, variable.bytes, std::size_t{1}});
    return variable;
  }

  Variable declarator(Variable variable) {
    variable.name = in_.take_name();
    if (in_.accept("<")) {
      variable.numbered = true;
      in_.take_count();
      in_.expect(">");
    }
    const std::size_t element = variable.bytes;
    while (in_.accept("[")) {
      // Anything this large is refused where it is used.
      variable.bytes = std::min(variable.bytes * (in_.at_number() ? in_.take_count() : 0), 2 * max_variable_bytes);
      in_.expect("]");
    }
    if (in_.accept("=")) {
      Operand value = operand(0);
      variable.initial = value.kind == Operand::Kind::list ? std::move(value.parts) : std::vector{value};
      variable.bytes = std::max(variable.bytes, variable.initial.size() * element);
    }
    return variable;
  }

  std::vector<Variable> declarations() {
    const Variable common = attributes();
    std::vector<Variable> variables{declarator(common)};
    while (in_.accept(",")) variables.push_back(declarator(common));
    in_.expect(";");
    return variables;
  }

  std::vector<Variable> parameters() {
    std::vector<Variable> variables;
    if (!in_.accept("(")) return variables;
    while (!in_.accept(")")) {
      if (!variables.empty()) in_.expect(",");
      variables.push_back(declarator(attributes()));
    }
    return variables;
  }

  void function() {
    Function function{.is_kernel = in_.take() == ".entry"};
    function.results = parameters();
    function.name = in_.take_name();
    function.parameters = parameters();
    while (in_.peek() != "{" && in_.peek() != ";") {
      if (in_.accept(".pragma")) {
        skip_past(";");
      } else if (in_.take() == ".maxntid") {
        function.max_threads = 1;
        do {
          function.max_threads = std::min<std::int64_t>(function.max_threads * in_.take_count(), max_block_threads);
        } while (in_.accept(","));
      }
    }
    function.defined = in_.take() == "{";
    if (function.defined) {
      locations_.clear();
      body(function, -1, 0);
    }
    const auto [known, is_new] = unit_.function_index.emplace(function.name, int(unit_.functions.size()));
    if (is_new) {
      unit_.functions.push_back(std::move(function));
    } else if (function.defined) {
      unit_.functions[known->second] = std::move(function);
    }
  }

  void body(Function& function, int parent, int depth) {
    if (depth > max_nesting) in_.fail(fmt::format("braces are nested more than {} deep", max_nesting));
    const int scope = int(function.scopes.size());
    function.scopes.push_back({.parent = parent});
    while (!in_.accept("}")) {
      if (in_.accept("{")) {
        body(function, scope, depth + 1);
      } else if (in_.accept(".loc")) {
        location(function);
      } else if (in_.peek() == ".pragma" || in_.peek() == ".callprototype") {
        skip_past(";");
      } else if (is_space(in_.peek())) {
        for (const Variable& variable : declarations()) function.scopes[scope].variables[variable.name] = variable;
      } else {
        statement(function, scope);
      }
    }
  }

  std::array<int, 3> place() { return {in_.take_count(), in_.take_count(), in_.take_count()}; }

  // inlined_at names a place that an earlier .loc gave, and that may itself be inlined.
  void location(Function& function) {
    const std::array<int, 3> here = place();
    Location location{.file = here[0], .line = here[1]};
    while (in_.accept(",")) {
      if (in_.take() != "inlined_at") {
        while (in_.peek() != ",") in_.take();
        continue;
      }
      const std::array<int, 3> caller = place();
      const auto [known, is_new] = locations_.emplace(caller, int(function.locations.size()));
      if (is_new) function.locations.push_back({.file = caller[0], .line = caller[1]});
      location.inlined_at = known->second;
    }
    locations_[here] = int(function.locations.size());
    function.locations.push_back(location);
  }

  void statement(Function& function, int scope) {
    Statement statement{.scope = scope, .location = int(function.locations.size()) - 1, .ptx_line = in_.line()};
    if (in_.accept("@")) statement.guard = Operand{.negated = in_.accept("!"), .name = in_.take_name()};
    statement.opcode = in_.take_name();
    if (in_.accept(":")) {
      function.scopes[scope].labels[statement.opcode] = int(function.statements.size());
      return;
    }
    statement.operands = operands_until(";", 0);
    function.statements.push_back(std::move(statement));
  }

  std::vector<Operand> operands_until(std::string_view end, int depth) {
    if (depth > max_nesting) in_.fail(fmt::format("brackets are nested more than {} deep", max_nesting));
    std::vector<Operand> operands;
    while (!in_.accept(end)) {
      if (!operands.empty() && !in_.accept(",")) in_.fail_expecting(end);
      operands.push_back(operand(depth));
      if (in_.accept("|"))
        operands.back() = {.kind = Operand::Kind::list, .parts = {operands.back(), {.name = in_.take_name()}}};
    }
    return operands;
  }

  Operand operand(int depth) {
    if (in_.accept("{")) return {.kind = Operand::Kind::list, .parts = operands_until("}", depth + 1)};
    if (in_.accept("(")) return {.kind = Operand::Kind::list, .parts = operands_until(")", depth + 1)};
    if (in_.accept("[")) return {.kind = Operand::Kind::address, .parts = operands_until("]", depth + 1)};
    Operand result;
    if (in_.at_number()) {
      result = {.kind = Operand::Kind::number, .number = in_.take_number()};
      // In an initial value, 0xFF00(pointer) stands for one byte of the pointer.
      if (in_.accept("(")) result.parts = operands_until(")", depth + 1);
      return result;
    }
    result = {.negated = in_.accept("!"), .name = in_.take_name()};
    if (result.name == "generic" && in_.accept("(")) {
      result.name = in_.take_name();
      in_.expect(")");
    }
    if (in_.accept("+") || in_.peek() == "-") result.number = in_.take_number();
    return result;
  }

  Lexer in_;
  Unit unit_;
  std::map<std::array<int, 3>, int> locations_;
};

}  // namespace

Unit parse(std::string_view text) { return Parser(text).unit(); }

}  // namespace rotor::emulator::ptx
