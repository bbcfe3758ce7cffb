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
    if (text.starts_with('}')) blocks_.pop_back();
    const bool in_function = !blocks_.empty();
    if (text.ends_with('{')) blocks_.emplace_back();
    if (in_function) classify(text);
  }

  std::vector<Rule> rules;

 private:
  void classify(const std::string& text) {
    static const std::regex declaration(R"((?:const )?(?:int|bool|Real|Cells<\w+>) (\w+).*;)"),
        condition(R"(if \((.*)\) \{)"), loop(R"(for \(int (\w+) = (.*); (.*); (.*)\) \{)");
    std::smatch parts;
    if (std::regex_match(text, parts, declaration)) {
      blocks_.back().insert(parts[1]);
    } else if (std::regex_match(text, parts, loop)) {
      const std::string counter = parts[1];
      add(RuleType::loop_start, parts[2], counter);
      add(RuleType::loop_test, parts[3], counter);
      add(RuleType::loop_step, parts[4], counter);
      blocks_.back().insert(counter);
    } else if (std::regex_match(text, parts, condition)) {
      add(RuleType::condition, parts[1]);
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
    for (const std::set<std::string>& block : blocks_) rule.scope.insert(block.begin(), block.end());
    static const std::regex name(R"(\.?[A-Za-z_]\w*)");  // with its dot, a member matches no variable
    for (std::sregex_token_iterator word(text.begin(), text.end(), name), end; word != end; ++word) {
      if (rule.scope.contains(*word)) rule.uses.insert(*word);
    }
    rules.push_back(std::move(rule));
  }

  int line_ = 0;
  std::vector<std::set<std::string>> blocks_;  // what each open brace has declared so far
};

}  // namespace

std::vector<Rule> read_rules(std::span<const std::string> lines) {
  RuleReader reader;
  for (const std::string& line : lines) reader.read(line);
  return reader.rules;
}

}  // namespace rotor::improve
