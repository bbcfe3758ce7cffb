#include "sim/membrane/session/rule_listing.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "sim/membrane/plingua/rule_forms.hpp"
#include "sim/membrane/plingua/syntax.hpp"
#include "sim/membrane/plingua/value.hpp"

namespace rotor::membrane {
namespace {

using namespace plingua;
using Kind = Expression::Kind;

int strength_of(const Expression& expression) {
  if (expression.kind != Kind::Binary) return expression.kind == Kind::Choice ? 0 : 4;
  const std::string_view sign = expression.text;
  return sign == "^" ? 3 : sign == "*" || sign == "/" || sign == "%" ? 2 : sign == "+" || sign == "-" ? 1 : 0;
}

std::string to_text(const Expression& expression, int min_strength = 0);

std::string to_list(std::span<const Expression> expressions) {
  std::vector<std::string> texts;
  for (const Expression& expression : expressions) texts.push_back(to_text(expression));
  return fmt::format("{}", fmt::join(texts, ","));
}

// As on a blackboard: "3n−2". It holds no brace or asterisk, which mark the parts of an object.
std::string to_text(const Expression& expression, int min_strength) {
  static const std::map<std::string_view, std::string_view> signs{{"-", "−"}, {"*", "·"}, {"%", " mod "}, {"<>", "≠"}};
  const std::string_view sign = signs.contains(expression.text) ? signs.at(expression.text) : expression.text;
  const std::vector<Expression>& operands = expression.operands;
  const int strength = strength_of(expression);
  if (strength < min_strength) return fmt::format("({})", to_text(expression));
  if (operands.empty()) return std::string(expression.text);
  if (expression.kind == Kind::Unary) return std::string(sign) + to_text(operands[0], strength);
  if (expression.kind == Kind::Choice)
    return fmt::format("{} ? {} : {}", to_text(operands[0], 1), to_text(operands[1], 1), to_text(operands[2]));
  if (expression.kind != Kind::Binary)
    return fmt::format("{}({})", sign.substr(sign.starts_with('@')), to_list(operands));
  const bool is_coefficient =
      expression.text == "*" && operands[0].kind == Kind::Integer && operands[1].kind == Kind::Name;
  return fmt::format("{}{}{}", to_text(operands[0], std::max(strength, 1)), is_coefficient ? "" : sign,
                     to_text(operands[1], strength + 1));
}

std::string to_text(const Range& range) {
  if (range.variable.empty()) return fmt::format("{} ≠ {}", to_text(range.low), to_text(range.high));
  return fmt::format("{} {} {} {} {}", to_text(range.low), range.skips_low ? "<" : "≤", range.variable,
                     range.skips_high ? "<" : "≤", to_text(range.high));
}

// Sets a rule with its variables in it, by way of a model whose objects and labels are named after them.
class SchemaWriter {
 public:
  explicit SchemaWriter(ModelKind kind) { model_.kind = kind; }

  // Throws EvaluationError if the rule fits its model only once the variables have values.
  std::vector<Term> write(const RuleSyntax& syntax) {
    WrittenRule written{.left_outside = objects(syntax.left_outside), .left = brackets(syntax.left)};
    written.two_way = syntax.two_way;
    for (const MembraneSyntax& result : syntax.right) written.right.push_back(brackets(result));
    for (const MultisetSyntax& part : syntax.right_outside) {
      written.has_right_outside |= part.written;
      std::ranges::copy(objects(part), std::back_inserter(written.right_outside));
    }
    std::vector<Term> terms = typeset(model_, interpret(std::move(written), model_.kind));
    for (Term& term : terms) {
      const std::size_t star = term.base.find('*');
      if (star == std::string::npos) continue;
      term.superscript = (term.superscript.empty() ? "" : term.superscript + "·") + term.base.substr(star + 1);
      term.base.resize(star);
    }
    if (syntax.priority) terms.insert(terms.begin(), {fmt::format("({})", to_text(*syntax.priority))});
    return terms;
  }

 private:
  // An object goes by "a*copies{subscript}".
  Multiset objects(const MultisetSyntax& set) {
    std::vector<Item> items;
    for (const ObjectSyntax& object : set.objects) {
      const Expression& first = object.parts[0];
      std::string name = object.is_string ? fmt::format("<{}>", to_list(object.parts)) : std::string(first.text);
      if (object.copies) name += fmt::format("*{}", to_text(*object.copies));
      if (!object.is_string && !first.operands.empty()) name += fmt::format("{{{}}}", to_list(first.operands));
      items.push_back({model_.alphabet.intern(name), 1});
    }
    return normalised(std::move(items));
  }

  Brackets brackets(const MembraneSyntax& membrane) {
    Brackets result{membrane.label ? model_.labels.intern(to_text(membrane.label->value)) : none, membrane.charge,
                    objects(membrane.objects), membrane.objects.dissolves};
    for (const MembraneSyntax& child : membrane.children) result.children.push_back(brackets(child));
    return result;
  }

  Model model_;
};

struct WrittenStatement {
  const RuleSyntax* syntax = nullptr;
  std::string ranges;
  unsigned module_offset = 0;
};

// The rules under a block by their offsets, each with the ranges that enclose it.
void collect_rules(const Block& block, const WrittenStatement& outer, std::map<unsigned, WrittenStatement>& found) {
  constexpr std::size_t max_range_bytes = 200;
  for (const Statement& statement : block.statements) {
    WrittenStatement written = outer;
    for (const Range& range : std::views::reverse(statement.ranges)) {
      if (written.ranges.size() < max_range_bytes)
        written.ranges += (written.ranges.empty() ? "" : ",  ") + to_text(range);
    }
    if (const auto* inner = std::get_if<Block>(&statement.action)) collect_rules(*inner, written, found);
    if (const auto* loop = std::get_if<Loop>(&statement.action)) collect_rules(loop->body, written, found);
    if (const auto* branch = std::get_if<Branch>(&statement.action)) {
      collect_rules(branch->then, written, found);
      collect_rules(branch->otherwise, written, found);
    }
    written.syntax = std::get_if<RuleSyntax>(&statement.action);
    if (written.syntax != nullptr) found[statement.offset] = std::move(written);
  }
}

// On one line, or nothing if it is a rule that has been commented out.
std::string words_of(std::string_view comment) {
  constexpr std::size_t max_length = 160;
  if (comment.find("->") != std::string_view::npos) return {};
  std::string words;
  for (const char letter : comment) {
    const bool blank = std::string_view(" \t\r\n*").find(letter) != std::string_view::npos;
    if (!blank || !(words.empty() || words.ends_with(' '))) words += blank ? ' ' : letter;
  }
  if (words.ends_with(' ')) words.pop_back();
  return printable(words, max_length);
}

// Gives each comment to the rule that it follows on a line, or else to the next rule of its module.
void attach_comments(std::string_view text, const std::map<unsigned, std::uint32_t>& schema_at,
                     const std::map<unsigned, WrittenStatement>& statements, std::vector<RuleSchema>& schemas) {
  std::size_t line_start = 0;
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    if (text[at] == '\n' || text[at] == '\r') line_start = at + 1;
    if (text[at] != '/' || (text[at + 1] != '*' && text[at + 1] != '/')) continue;
    const bool is_block = text[at + 1] == '*';
    const std::size_t end = std::min(is_block ? text.find("*/", at + 2) : text.find_first_of("\r\n", at), text.size());
    const std::string words = words_of(text.substr(at + 2, end - at - 2));
    const auto next = schema_at.lower_bound(at);
    if (next != schema_at.begin() && std::prev(next)->first >= line_start) {
      schemas[std::prev(next)->second].remark = words;
    } else if (next != schema_at.end() && at > statements.at(next->first).module_offset &&
               text.find_first_not_of(" \t", line_start) == at && !words.empty()) {
      schemas[next->second].heading = words;
    }
    at = is_block ? end + 1 : end - 1;
  }
}

}  // namespace

RuleListing::RuleListing(const Problem& problem) {
  const Model& model = problem.model;
  if (model.rules.empty()) return;
  const Source source(problem.title, problem.text);
  const Program program = parse(source);
  std::map<unsigned, WrittenStatement> statements;
  collect_rules(program.globals, {}, statements);
  for (const auto& [name, module] : program.modules)
    collect_rules(module.body, {.module_offset = module.offset}, statements);

  std::map<unsigned, std::uint32_t> schema_at;
  for (const unsigned offset : model.rule_offsets) schema_at.try_emplace(offset);
  for (auto& [offset, schema] : schema_at) {
    schema = schemas.size();
    schemas.emplace_back();
  }
  for (RuleId id = 0; id < model.rules.size(); ++id) {
    RuleSchema& schema = schemas[schema_of.emplace_back(schema_at.at(model.rule_offsets[id]))];
    if (schema.rules++ == 0) schema.rule = typeset(model, model.rules[id]);
  }
  for (const auto& [offset, number] : schema_at) {
    RuleSchema& schema = schemas[number];
    const WrittenStatement& written = statements.at(offset);
    if (schema.rules == 1) continue;
    try {
      schema.rule = SchemaWriter(model.kind).write(*written.syntax);
      schema.ranges = written.ranges.empty() ? fmt::format("{} rules", schema.rules) : written.ranges;
    } catch (const EvaluationError&) {
      schema.ranges = fmt::format("and {} like it", schema.rules - 1);
    }
  }
  attach_comments(source.text(), schema_at, statements, schemas);
}

}  // namespace rotor::membrane
