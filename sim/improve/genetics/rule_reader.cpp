#include "sim/improve/genetics/rule_reader.hpp"

#include <algorithm>

#include "sim/check/source/tokens.hpp"
#include "support/error.hpp"

namespace rotor::improve {
namespace {
using check::closing_bracket;
using check::split;
using check::Token;
using check::Tokens;

constexpr std::size_t max_nesting = 64;

// `int i`, `const Real* p` and `Cells<Real> e` are, where `x = 1` and `f(x)` are not.
bool is_a_declaration(Tokens tokens) {
  if (tokens.size() < 3 || !tokens[0].is_name() || tokens[0] == "return" || tokens[0] == "goto") return false;
  return tokens[1].is_name() || tokens[1] == "<" || tokens[1] == ":" ||
         ((tokens[1] == "*" || tokens[1] == "&") && tokens[2] != "=");
}

bool is_a_barrier(Tokens tokens) {
  return std::ranges::any_of(tokens,
                             [](const Token& token) { return token.text.starts_with("__sync") || token == "sync"; });
}

class RuleReader {
 public:
  RuleReader(std::string_view source, bool finely) : source_(source), finely_(finely) {}

  std::size_t offset_of(const Token& token) const { return token.text.begin() - source_.begin(); }

  void read_function(Tokens body) {
    ++function_;
    read_statement(body);
  }

  std::vector<Rule> rules;

 private:
  static constexpr int no_condition = -1;

  struct Block {
    std::set<std::string> declared;  // so far
    int condition = no_condition;    // the rule that decides whether it runs
  };

  // Takes a bracketed group off the front, and returns what is inside.
  static Tokens take_group(Tokens& rest) {
    if (rest.empty()) return {};
    const std::size_t close = std::min(closing_bracket(rest, 0), rest.size() - 1);
    const Tokens inside = close > 0 ? rest.subspan(1, close - 1) : Tokens();
    rest = rest.subspan(close + 1);
    return inside;
  }

  void read_within(Block block, Tokens& rest) {
    if (blocks_.size() > max_nesting) refuse("its statements are nested more than {} deep", max_nesting);
    blocks_.push_back(std::move(block));
    read_statement(rest, false);
    blocks_.pop_back();
  }

  void read_statement(Tokens& rest, bool in_braces = true) {
    if (rest.empty()) return;
    const Token& first = rest.front();
    if (first == "{") {
      if (blocks_.size() > max_nesting) refuse("its statements are nested more than {} deep", max_nesting);
      blocks_.emplace_back();
      for (Tokens inside = take_group(rest); !inside.empty();) read_statement(inside);
      blocks_.pop_back();
    } else if (first.text.starts_with('#')) {
      add(RuleType::pragma, rest.first(1));
      rest = rest.subspan(1);
    } else if (first == "if") {
      read_if(rest, in_braces);
    } else if (first == "for" || first == "while" || first == "switch" || first == "do") {
      rest = rest.subspan(1);
      const Tokens head = first == "do" ? Tokens() : take_group(rest);
      read_within(first == "for" ? read_loop_head(head) : Block{}, rest);
    } else {
      const Tokens statement = rest.first(std::min(split(rest, ";").front().size() + 1, rest.size()));
      rest = rest.subspan(statement.size());
      read_simple(statement, in_braces);
    }
  }

  void read_if(Tokens& rest, bool in_braces) {
    const std::size_t start = offset_of(rest.front());
    rest = rest.subspan(rest.size() > 1 && rest[1] == "constexpr" ? 2 : 1);
    const Tokens test = take_group(rest);
    if (test.empty()) return;
    const int condition = static_cast<int>(rules.size());
    add(RuleType::condition, test).remains = "true";
    read_clauses(test);
    const std::size_t first_inside = rules.size();
    read_within({.condition = condition}, rest);
    if (rest.size() > 1 && rest.front() == "else") {
      add(RuleType::otherwise, rest.first(1)).end = offset_of(rest[1]);
      rest = rest.subspan(1);
      read_within({.condition = condition}, rest);
    } else if (in_braces && first_inside < rules.size() && !rules[first_inside].in_braces &&
               trimmed(source_.substr(rules[condition].end, rules[first_inside].begin - rules[condition].end)) == ")") {
      rules[first_inside].erased_from = start;
      rules[first_inside].remains.clear();
    }
  }

  // Erasing one takes its && or || with it.
  void read_clauses(Tokens test) {
    std::vector<Tokens> clauses;
    std::size_t start = 0;
    for (std::size_t at = 0; finely_ && at + 2 < test.size(); at = std::max(at, closing_bracket(test, at)) + 1) {
      if ((test[at] != "&" && test[at] != "|") || test[at + 1] != test[at].text || at == start) continue;
      clauses.push_back(test.subspan(start, at - start));
      start = at + 2;
    }
    if (clauses.empty()) return;
    clauses.push_back(test.subspan(start));
    for (const Tokens& clause : clauses) {
      Rule& rule = add(RuleType::clause, clause);
      if (&clause == clauses.data()) {
        rule.remains = std::to_address(clause.end())->text == "&" ? "true" : "false";
      } else {
        rule.erased_from = offset_of(clause.begin()[-3]) + clause.begin()[-3].text.size();
      }
    }
  }

  Block read_loop_head(Tokens head) {
    const std::vector<Tokens> parts = split(head, ";");
    Block block;
    declare(parts[0], block);
    const bool counts = parts.size() == 3 && parts[0].size() > 3 && parts[0][2] == "=" && block.declared.size() == 1;
    if (!counts || parts[1].empty() || parts[2].empty()) return block;
    const std::string counter(parts[0][1].text);
    add(RuleType::loop_start, parts[0].subspan(3), counter);
    add(RuleType::loop_test, parts[1], counter).remains = "true";
    add(RuleType::loop_step, parts[2], counter);
    return block;
  }

  void read_simple(Tokens statement, bool in_braces) {
    if (statement.size() < 2) return;
    const auto equals = std::ranges::find(statement, "=", &Token::text);
    if (!is_a_declaration(statement)) {
      Rule& rule = add(is_a_barrier(statement) ? RuleType::barrier : RuleType::statement, statement);
      rule.in_braces = in_braces;
      rule.remains = in_braces ? "" : "{}";
    }
    if (finely_) read_operands({equals, statement.end()});
    if (!is_a_declaration(statement)) return;
    const std::vector<Tokens> names = declare(statement, blocks_.back());
    const Tokens type = {statement.begin(), equals};
    const bool is_a_value = std::ranges::none_of(type, [](const Token& word) {
      return word == "int" || word == "bool" || word == "unsigned" || word == "size_t" || word == "long" ||
             word == "*" || word == "[";
    });
    for (const Tokens name : names) {
      if (finely_ && is_a_value) add(RuleType::operand, name).end = offset_of(name[0]);
    }
  }

  void read_operands(Tokens value) {
    for (std::size_t at = 1; at + 1 < value.size(); ++at) {
      if (!value[at].is_name() || value[at + 1] != "[" || value[at - 1] == ".") continue;
      std::size_t end = at + 1;
      while (end < value.size() && value[end] == "[") end = closing_bracket(value, end) + 1;
      if (end >= value.size()) return;
      add(RuleType::operand, value.subspan(at, end - at));
      at = end;
    }
  }

  static std::vector<Tokens> declare(Tokens declaration, Block& block) {
    std::vector<Tokens> names;
    if (!is_a_declaration(declaration)) return names;
    for (const Tokens part : split(declaration, ",")) {
      const auto end = std::ranges::find_if(part, [](const Token& each) {
        return each == "=" || each == "[" || each == "(" || each == "{" || each == ";";
      });
      if (end == part.begin() || !end[-1].is_name()) continue;
      names.emplace_back(end - 1, end);
      block.declared.emplace(end[-1].text);
    }
    return names;
  }

  Rule& add(RuleType type, Tokens tokens, const std::string& counter = "") {
    if (rules.size() == Grammar::max_rules)
      refuse("its kernels have more than the limit of {} rules", Grammar::max_rules);
    const std::size_t begin = offset_of(tokens.front());
    Rule rule{.type = type,
              .line = tokens.front().line,
              .begin = begin,
              .end = begin + text_of(tokens).size(),
              .counter = counter,
              .function = function_,
              .erased_from = begin};
    for (const Block& block : blocks_) {
      rule.scope.insert(block.declared.begin(), block.declared.end());
      if (block.condition == no_condition) continue;
      rule.conditional = true;
      rules[block.condition].guards_barrier |= type == RuleType::barrier;
    }
    const Token* before = nullptr;
    for (const Token& token : tokens) {
      const bool is_a_member = before != nullptr && *before == ".";
      if (before != nullptr && before->text.end() != token.text.begin()) rule.text += ' ';
      rule.text += token == counter && !is_a_member ? "@" : token.text;
      if (token != counter && !is_a_member && rule.scope.contains(std::string(token.text)))
        rule.uses.emplace(token.text);
      before = &token;
    }
    return rules.emplace_back(std::move(rule));
  }

  std::string_view source_;
  bool finely_;
  int function_ = 0;
  std::vector<Block> blocks_;
};

}  // namespace

std::vector<Rule> read_rules(std::string_view source, const std::set<std::size_t>& bodies, bool finely) {
  const std::vector<Token> tokens = check::tokenize(source);
  RuleReader reader(source, finely);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] != "{" || !(bodies.empty() || bodies.contains(reader.offset_of(tokens[at])))) continue;
    reader.read_function(Tokens(tokens).subspan(at));
    at = closing_bracket(tokens, at);
  }
  return reader.rules;
}

}  // namespace rotor::improve
