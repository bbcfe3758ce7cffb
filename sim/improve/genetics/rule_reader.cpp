#include "sim/improve/genetics/rule_reader.hpp"

#include <regex>

namespace rotor::improve {
namespace {

class RuleReader {
 public:
  void read(const std::string& indented) {
    ++line_;
    const std::string text = indented.substr(std::min(indented.find_first_not_of(' '), indented.size()));
    if (text.starts_with("//")) return;
    const int condition_of_else = text == "} else {" ? blocks_.back().condition : no_condition;
    if (text.starts_with('}')) blocks_.pop_back();
    const bool in_function = !blocks_.empty();
    if (text.ends_with('{')) blocks_.push_back({.condition = condition_of_else});
    if (in_function) classify(text);
  }

  std::vector<Rule> rules;

 private:
  static constexpr int no_condition = -1;

  struct Block {
    std::set<std::string> declared;  // so far
    int condition = no_condition;    // the rule that decides whether it runs
  };

  void classify(const std::string& text) {
    static const std::regex declaration(R"((?:const )?(?:int|bool|Real|Cells<\w+>) (\w+).*;)"),
        condition(R"(if \((.*)\) \{)"), loop(R"(for \(int (\w+) = (.*); (.*); (.*)\) \{)");
    std::smatch parts;
    if (std::regex_match(text, parts, declaration)) {
      blocks_.back().declared.insert(parts[1]);
    } else if (std::regex_match(text, parts, loop)) {
      const std::string counter = parts[1];
      add(RuleType::loop_start, parts[2], counter);
      add(RuleType::loop_test, parts[3], counter);
      add(RuleType::loop_step, parts[4], counter);
      blocks_.back().declared.insert(counter);
    } else if (std::regex_match(text, parts, condition)) {
      add(RuleType::condition, parts[1]);
      blocks_.back().condition = static_cast<int>(rules.size()) - 1;
    } else if (text == "} else {") {
      add(RuleType::otherwise, "else");
    } else if (text.starts_with("#pragma")) {
      add(RuleType::pragma, text);
    } else if (text.ends_with(';')) {
      add(text.starts_with("__sync") ? RuleType::barrier : RuleType::statement, text);
    }
  }

  void add(RuleType type, std::string text, const std::string& counter = "") {
    if (!counter.empty()) text = std::regex_replace(text, std::regex("\\b" + counter + "\\b"), "@");
    Rule rule{type, line_, text, counter};
    for (const Block& block : blocks_) {
      rule.scope.insert(block.declared.begin(), block.declared.end());
      if (block.condition == no_condition) continue;
      rule.conditional = true;
      rules[block.condition].guards_barrier |= type == RuleType::barrier;
    }
    static const std::regex name(R"(\.?[A-Za-z_]\w*)");  // with its dot, a member matches no variable
    for (std::sregex_token_iterator word(text.begin(), text.end(), name), end; word != end; ++word) {
      if (rule.scope.contains(*word)) rule.uses.insert(*word);
    }
    rules.push_back(std::move(rule));
  }

  int line_ = 0;
  std::vector<Block> blocks_;  // one for each open brace
};

}  // namespace

std::vector<Rule> read_rules(std::span<const std::string> lines) {
  RuleReader reader;
  for (const std::string& line : lines) reader.read(line);
  return reader.rules;
}

}  // namespace rotor::improve
