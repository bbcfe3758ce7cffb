#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sim/membrane/plingua/expression_parser.hpp"
#include "support/error.hpp"

namespace rotor::membrane::plingua {
namespace {

struct ModelName {
  std::string_view name;
  SystemType type;
  ModelKind kind = {};
};

constexpr ModelName model_names[] = {{"membrane_division", SystemType::Membranes, ModelKind::ActiveMembranes},
                                     {"minimal_cooperation", SystemType::Membranes, ModelKind::MinimalCooperation},
                                     {"transition", SystemType::Membranes, ModelKind::Transition},
                                     {"tissue_psystems", SystemType::Membranes, ModelKind::Tissue},
                                     {"tissue_division", SystemType::Membranes, ModelKind::Tissue},
                                     {"spiking_psystems", SystemType::Spiking},
                                     {"probabilistic", SystemType::Probabilistic}};
constexpr std::string_view stock_libraries[] = {"membrane_division_model.pli", "transition_model.pli",
                                                "tissue_division_model.pli", "pdp_model.pli"};

// Each method reads the construct it is named after; docs/plingua.md has the grammar.
class Parser {
 public:
  explicit Parser(const Source& source) : source_(source), tokens_(source), expressions_(tokens_, scan_header()) {}

  Program file() {
    while (!tokens_.at(TokenKind::End)) {
      if (tokens_.accept(";")) continue;
      if (tokens_.at_any({"@model", "@variant"})) {
        header();
      } else if (tokens_.accept("@include")) {
        include();
      } else if (tokens_.accept("@modules")) {  // a hint for another simulator's scheduler
        tokens_.expect("=");
        tokens_.expect(TokenKind::String, "a text in quotes");
      } else if (tokens_.accept("def")) {
        module();
      } else if (tokens_.at("!")) {
        tokens_.refuse_here("rule shapes cannot be defined here; use one of the stock models");
      } else if (at_keyword("let") || at_assignment()) {
        program_.globals.statements.push_back(statement());
      } else {
        tokens_.expected("'def', '@model' or an assignment");
      }
    }
    if (program_.model_name.empty()) {
      source_.refuse_at(0, "the file names no model; begin it with, for example, @model<membrane_division>");
    }
    return std::move(program_);
  }

 private:
  // The header may stand anywhere, yet it decides how to read the rest, and a foreign model is the error to report
  // before any of its syntax. Returns whether this is version 5.
  bool scan_header() {
    for (std::size_t i = 0; !tokens_.at(TokenKind::End, i); ++i) {
      program_.version5 |= tokens_.at("@include", i);
      if (!tokens_.at_any({"@model", "@variant"}, i) || !tokens_.at("<", i + 1)) continue;
      const Token& name = tokens_.peek(i + 2);
      if (!program_.model_name.empty()) source_.refuse_at(name.offset, "the file has already named its model");
      program_.model_name = lower_case(name.text);
      const auto* known = std::ranges::find(model_names, program_.model_name, &ModelName::name);
      if (known == std::end(model_names)) {
        source_.refuse_at(name.offset,
                          fmt::format("the model '{}' is not supported; use membrane_division, transition, "
                                      "tissue_psystems, tissue_division, minimal_cooperation, spiking_psystems or "
                                      "probabilistic",
                                      printable(name.text)));
      }
      program_.type = known->type;
      program_.kind = known->kind;
      program_.version5 |= program_.model_name == "tissue_division";
    }
    return program_.version5;
  }

  void header() {
    tokens_.take();
    if (tokens_.at("(")) tokens_.refuse_here("models cannot be defined here; use one of the stock models");
    tokens_.expect("<");
    tokens_.take();
    tokens_.expect(">");
  }

  void include() {
    const unsigned offset = tokens_.peek().offset;
    std::string path;
    if (tokens_.accept("<")) {
      while (tokens_.at(TokenKind::Name) || tokens_.at_any({".", "/", "-"})) path += tokens_.take().text;
      tokens_.expect(">");
    } else {
      path = tokens_.expect(TokenKind::String, "a file name in quotes").text;
    }
    if (std::ranges::count(stock_libraries, path.substr(path.find_last_of("/\\") + 1)) == 0) {
      source_.refuse_at(offset, fmt::format("cannot include '{}': only {} are built in", printable(path),
                                            fmt::join(stock_libraries, ", ")));
    }
  }

  void module() {
    const Token& name = tokens_.expect(TokenKind::Name, "the name of a module");
    const auto [entry, added] = program_.modules.try_emplace(lower_case(name.text), Module{name.offset});
    if (!added) source_.refuse_at(name.offset, fmt::format("the module '{}' is defined twice", name.text));
    tokens_.expect("(");
    if (!tokens_.accept(")")) {
      do {
        entry->second.parameters.push_back(tokens_.expect(TokenKind::Name, "a parameter").text);
      } while (tokens_.accept(","));
      tokens_.expect(")");
    }
    const std::size_t start = tokens_.position();
    try {
      entry->second.body = block();
    } catch (const InputError& error) {
      // pLinguaCore loads a spiking system whose faulty module is never called, and published ones rely on that.
      constexpr std::size_t max_faulty_modules = 8;
      tokens_.go_back_to(start);
      if (!is_spiking() || entry->first == "main" || ++faulty_modules_ > max_faulty_modules || !skip_braces()) throw;
      entry->second.error = error.what();
      program_.warnings.push_back(fmt::format("the module '{}' is left out: {}", name.text, error.what()));
    }
  }

  bool skip_braces() {
    int open = 0;
    do {
      open += tokens_.at("{") - tokens_.at("}");
    } while (tokens_.take().kind != TokenKind::End && open > 0);
    return open == 0;
  }

  bool is_spiking() const { return program_.type == SystemType::Spiking; }

  Block block() {
    tokens_.expect("{");
    Block block;
    while (!tokens_.accept("}")) {
      if (tokens_.at(TokenKind::End)) tokens_.expected("'}'");
      if (tokens_.at(";")) {
        stray_semicolon();
      } else {
        block.statements.push_back(statement());
      }
    }
    return block;
  }

  void stray_semicolon() {
    const unsigned offset = tokens_.take().offset;
    if (tokens_.at_any({"}", ";"}) || !program_.warnings.empty()) return;
    program_.warnings.push_back(source_.place(offset) + ": stray ';' skipped; pLinguaCore would end the module here");
  }

  bool at_keyword(std::string_view word) const { return tokens_.at(word) && tokens_.at(TokenKind::Name, 1); }
  bool at_control(std::string_view word) const { return program_.version5 && tokens_.at(word); }
  bool at_increment(std::size_t ahead) const {
    return tokens_.at_any({"+", "-"}, ahead) && tokens_.at(tokens_.peek(ahead).text, ahead + 1);
  }

  // A rule may start with a name too, so look past the name and its indices.
  bool at_assignment() const {
    if (!tokens_.at(TokenKind::Name)) return at_increment(0);
    std::size_t ahead = 1;
    for (int open = 0; (open > 0 || tokens_.at("{", ahead)) && !tokens_.at(TokenKind::End, ahead); ++ahead) {
      open += tokens_.at("{", ahead) - tokens_.at("}", ahead);
    }
    return tokens_.at_any({"=", "+=", "-=", "*=", "/=", "%="}, ahead) || at_increment(ahead);
  }

  Statement statement() {
    const Nested nested(depth_, tokens_);
    if (at_control("if") || at_control("while") || at_control("for") || at_control("do")) return control();
    Statement statement = action();
    if (tokens_.accept(":")) statement.ranges = ranges();
    if (auto* const assigned = std::get_if<Assignment>(&statement.action)) assigned->end = tokens_.peek().offset + 1;
    if (!tokens_.accept(";") && !std::holds_alternative<Block>(statement.action)) tokens_.expected("';'");
    return statement;
  }

  Statement action() {
    const unsigned offset = tokens_.peek().offset;
    if (tokens_.at("{")) return {offset, block()};
    if (is_spiking() && tokens_.at(TokenKind::Directive) && !tokens_.at("@ms")) return {offset, set_network()};
    if (tokens_.accept("@mu")) return {offset, set_structure()};
    if (tokens_.accept("@ms")) return {offset, set_objects()};
    if (tokens_.at(TokenKind::Directive)) refuse_directive();
    if (at_control("return")) {
      tokens_.take();
      return {offset, tokens_.at(";") ? Return() : Return{expressions_.expression()}};
    }
    const bool calls = at_keyword("call"), lets = at_keyword("let");
    if (calls || lets) tokens_.take();
    if (calls || (tokens_.at(TokenKind::Name) && tokens_.at("(", 1))) return {offset, Evaluation{expressions_.call()}};
    if (lets || at_assignment()) return {offset, assignment()};
    return {offset, rule()};
  }

  [[noreturn]] void refuse_directive() const {
    tokens_.refuse_here(fmt::format("'{}' is not supported in the model {}", tokens_.peek().text, program_.model_name));
  }

  SetNetwork set_network() {
    constexpr std::pair<std::string_view, NetworkPart> parts[] = {
        {"@mu", NetworkPart::Neurons},   {"@marcs", NetworkPart::Synapses},   {"@min", NetworkPart::Input},
        {"@mout", NetworkPart::Outputs}, {"@minst", NetworkPart::InputTrain}, {"@masynch", NetworkPart::Mode},
        {"@mseq", NetworkPart::Mode}};
    if (lower_case(tokens_.peek().text).starts_with("@moutres_")) {  // how pLinguaCore prints its result
      while (!tokens_.at(";") && !tokens_.at(TokenKind::End)) tokens_.take();
      return {NetworkPart::Mode};
    }
    const auto* known = std::ranges::find_if(parts, [&](const auto& row) { return tokens_.at(row.first); });
    if (known == std::end(parts)) refuse_directive();
    tokens_.take();
    if (!tokens_.accept("+=")) tokens_.expect("=");
    SetNetwork set{known->second};
    const auto entry = [&] {
      const bool is_number = set.part == NetworkPart::InputTrain || set.part == NetworkPart::Mode;
      is_number ? set.numbers.push_back(expressions_.expression()) : set.labels.push_back(label());
    };
    do {
      if (set.part != NetworkPart::Synapses && set.part != NetworkPart::InputTrain) {
        entry();
        continue;
      }
      tokens_.expect("(");
      entry();
      tokens_.expect(",");
      entry();
      tokens_.expect(")");
    } while (tokens_.accept(","));
    return set;
  }

  Assignment assignment() {
    std::optional<Token> operation;
    const auto accept_increment = [&] {
      if (operation || !at_increment(0)) return;
      tokens_.take();
      operation = tokens_.take();
    };
    accept_increment();
    Expression target = expressions_.name();
    accept_increment();
    if (operation) return {target, expressions_.combine(*operation, target, {.number = 1})};
    if (tokens_.accept("=")) return {std::move(target), expressions_.expression()};
    if (!tokens_.at_any({"+=", "-=", "*=", "/=", "%="})) tokens_.expected("'='");
    operation = tokens_.take();
    operation->text.remove_suffix(1);
    return {target, expressions_.combine(*operation, target, expressions_.expression())};
  }

  Block body() {
    Block block;
    block.statements.push_back(statement());
    return block;
  }

  Expression condition() {
    tokens_.expect("(");
    Expression condition = expressions_.expression();
    tokens_.expect(")");
    return condition;
  }

  Statement control() {
    const unsigned offset = tokens_.peek().offset;
    if (tokens_.accept("if")) return {offset, Branch{condition(), body(), tokens_.accept("else") ? body() : Block()}};
    if (tokens_.accept("while")) return {offset, Loop{condition(), false, body()}};
    if (tokens_.accept("for")) return {offset, for_loop(offset)};
    tokens_.expect("do");
    Loop loop{{}, true, body()};
    tokens_.expect("while");
    loop.condition = condition();
    tokens_.expect(";");
    return {offset, std::move(loop)};
  }

  Block for_loop(unsigned offset) {
    const auto actions_until = [&](std::string_view closer) {
      Block actions;
      if (tokens_.accept(closer)) return actions;
      do {
        actions.statements.push_back(action());
      } while (tokens_.accept(","));
      tokens_.expect(closer);
      return actions;
    };
    tokens_.expect("(");
    Block whole = actions_until(";");
    Loop loop;
    if (!tokens_.at(";")) loop.condition = expressions_.expression();
    tokens_.expect(";");
    Block update = actions_until(")");
    loop.body = body();
    loop.body.statements.push_back({offset, std::move(update)});
    whole.statements.push_back({offset, std::move(loop)});
    return whole;
  }

  std::vector<Range> ranges() {
    const auto is_strict = [&] {
      if (!tokens_.at_any({"<", "<="})) tokens_.expected("'<' or '<='");
      return tokens_.take().text == "<";
    };
    std::vector<Range> ranges;
    do {
      Range range{expressions_.bound()};
      if (!tokens_.accept("<>") && !tokens_.accept("!=")) {
        range.skips_low = is_strict();
        range.variable = tokens_.expect(TokenKind::Name, "a variable").text;
        range.skips_high = is_strict();
      }
      range.high = expressions_.bound();
      ranges.push_back(std::move(range));
    } while (tokens_.accept(","));
    return ranges;
  }

  SetStructure set_structure() {
    SetStructure structure;
    if (tokens_.at("(")) structure.parent = label_in_parentheses();
    tokens_.expect(structure.parent ? "+=" : "=");
    structure.tree = membrane(true);
    return structure;
  }

  SetObjects set_objects() {
    tokens_.expect("(");
    SetObjects set{label(), environment()};
    tokens_.expect(")");
    set.adds = tokens_.accept("+=");
    if (!set.adds) tokens_.expect("=");
    set.objects = multiset();
    if (!set.objects.written) tokens_.expected("objects or '#'");
    return set;
  }

  LabelSyntax label() {
    LabelSyntax label{{}, tokens_.accept("{")};
    if (label.computed) {
      label.value = expressions_.expression();
      tokens_.expect("}");
    } else if (tokens_.at(TokenKind::Number)) {
      label = {expressions_.atom(), true};
    } else {
      if (!tokens_.at(TokenKind::Name)) tokens_.expected("a label");
      label.value = expressions_.name();
    }
    return label;
  }

  std::optional<LabelSyntax> environment() {
    if (!tokens_.at(",")) return std::nullopt;
    if (program_.type != SystemType::Probabilistic)
      tokens_.refuse_here("a second label names an environment, and this model has only one");
    tokens_.take();
    return label();
  }

  LabelSyntax label_in_parentheses() {
    tokens_.expect("(");
    LabelSyntax inner = label();
    tokens_.expect(")");
    return inner;
  }

  ObjectSyntax object() {
    ObjectSyntax object{{}, tokens_.accept("<")};
    do {
      object.parts.push_back(expressions_.name());
    } while (object.is_string && tokens_.accept("."));
    if (object.is_string) tokens_.expect(">");
    if (tokens_.accept("*")) object.copies = expressions_.atom();
    return object;
  }

  // May be absent.
  MultisetSyntax multiset() {
    MultisetSyntax set{tokens_.at(TokenKind::Name) || tokens_.at_any({"#", "@d", "<"})};
    if (!set.written) return set;
    do {
      if (tokens_.accept("@d")) {
        set.dissolves = true;
      } else if (!tokens_.accept("#")) {
        set.objects.push_back(object());
      }
    } while (tokens_.accept(","));
    return set;
  }

  bool at_membrane() const { return tokens_.at("[", tokens_.at_any({"+", "-"}) ? 1 : 0); }

  void contents(MembraneSyntax& membrane) {
    membrane.objects = multiset();
    while (at_membrane()) membrane.children.push_back(this->membrane(true));
  }

  MembraneSyntax open_membrane() {
    MembraneSyntax membrane{tokens_.peek().offset};
    if (tokens_.at_any({"+", "-"})) membrane.charge = tokens_.take().text == "+" ? Charge::Positive : Charge::Negative;
    tokens_.expect("[");
    contents(membrane);
    return membrane;
  }

  void close_membrane(MembraneSyntax& membrane, bool needs_label) {
    tokens_.expect("]");
    if (!needs_label && !tokens_.at("'")) return;
    tokens_.expect("'");
    membrane.label = label();
    membrane.environment = environment();
  }

  MembraneSyntax membrane(bool needs_label) {
    const Nested nested(depth_, tokens_);
    MembraneSyntax membrane = open_membrane();
    close_membrane(membrane, needs_label);
    return membrane;
  }

  RuleSyntax rule() {
    RuleSyntax rule;
    if (tokens_.at("(")) rule.priority = condition();
    rule.left_outside = multiset();
    if (!at_membrane()) tokens_.expected(rule.left_outside.written ? "'['" : "a statement");
    rule.left = open_membrane();
    if (tokens_.accept("-->")) {
      contents(rule.right.emplace_back(MembraneSyntax{tokens_.peek().offset, rule.left.charge}));
      close_membrane(rule.left, true);
    } else {
      close_membrane(rule.left, true);
      rule.two_way = tokens_.accept("<-->");
      if (!rule.two_way) tokens_.expect("-->");
      rule.right_outside.push_back(multiset());
      while (at_membrane()) rule.right.push_back(membrane(false));
      if (!rule.right.empty()) rule.right_outside.push_back(multiset());
    }
    if (is_spiking() && tokens_.at(TokenKind::String)) rule.pattern = tokens_.take().text;
    if (program_.type == SystemType::Membranes && tokens_.at("::"))
      tokens_.refuse_here(fmt::format("rules of {} have no probabilities", program_.model_name));
    if (program_.type == SystemType::Probabilistic && !tokens_.at("::")) tokens_.expected("'::' and a probability");
    if (tokens_.accept("::")) rule.parameter = expressions_.expression();
    if (tokens_.accept("@debug")) tokens_.expect(TokenKind::String, "a text in quotes");
    if (tokens_.accept("@") || (tokens_.at(TokenKind::Directive) && tokens_.at("=", 1))) attributes(rule);
    return rule;
  }

  // Version 5's `@ name=value, ...`, of which only the priority bears on a run.
  void attributes(RuleSyntax& rule) {
    do {
      const bool is_priority = tokens_.at_any({"priority", "@priority"});
      tokens_.expect(tokens_.at(TokenKind::Directive) ? TokenKind::Directive : TokenKind::Name,
                     "the name of an attribute");
      if (!tokens_.accept("=")) continue;
      Expression value = expressions_.expression();
      if (is_priority) rule.priority = std::move(value);
    } while (tokens_.accept(","));
  }

  const Source& source_;
  Tokens tokens_;
  Program program_;
  ExpressionParser expressions_;
  int depth_ = 0;
  std::size_t faulty_modules_ = 0;
};

}  // namespace

Program parse(const Source& source) { return Parser(source).file(); }

}  // namespace rotor::membrane::plingua
