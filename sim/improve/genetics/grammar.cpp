#include "sim/improve/genetics/grammar.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/improve/genetics/rule_reader.hpp"
#include "support/embedded.hpp"

namespace rotor::improve {
namespace {

bool is_a_whole_statement(const Rule& rule) {
  return rule.type == RuleType::statement || rule.type == RuleType::barrier;
}

// What is left of a rule that is erased. A test that is gone lets everything through.
std::string remains_of(const Rule& rule) {
  return rule.type == RuleType::condition || rule.type == RuleType::loop_test ? "true" : "";
}

std::string with_counter(std::string text, const std::string& counter) {
  for (std::size_t at = 0; (at = text.find('@')) != std::string::npos;) text.replace(at, 1, counter);
  return text;
}

}  // namespace

Grammar::Grammar(std::string_view source)
    : source_(source), lines_(lines_of<std::string>(source)), rules_(read_rules(lines_)) {
  list_patches();
}

const Grammar& Grammar::of_subject() {
  static const Grammar grammar(embedded("sim/improve/subject/tile.cuh"));
  return grammar;
}

void Grammar::list_patches() {
  const auto list = [&](const Patch& patch) { patches_.at(static_cast<int>(patch.kind)).push_back(patch); };
  for (int target = 0; target < std::ssize(rules_); ++target) {
    const Rule& place = rules_[target];
    if (place.type != RuleType::loop_start) list({Patch::Kind::erase, target});
    std::set<std::string> texts_seen;
    for (int donor = 0; donor < std::ssize(rules_); ++donor) {
      const Rule& copied = rules_[donor];
      if (!std::ranges::includes(place.scope, copied.uses) || !texts_seen.insert(copied.text).second) continue;
      if (place.guards_barrier || (place.conditional && copied.type == RuleType::barrier)) continue;
      if (copied.type == place.type && copied.text != place.text) list({Patch::Kind::replace, target, donor});
      if (is_a_whole_statement(place) && is_a_whole_statement(copied)) list({Patch::Kind::insert, target, donor});
    }
  }
}

std::string Grammar::indent_of(const Rule& rule) const {
  const std::string& line = lines_[rule.line - 1];
  return line.substr(0, line.find_first_not_of(' '));
}

std::string Grammar::write_line(int first_rule, std::span<const std::string> texts) const {
  const Rule& rule = rules_[first_rule];
  switch (rule.type) {
    case RuleType::condition:
      return fmt::format("{}if ({}) {{", indent_of(rule), texts[0]);
    case RuleType::otherwise:
      return indent_of(rule) + "} {";
    case RuleType::loop_start:
      return with_counter(fmt::format("{}for (int @ = {}, fuel = {}; fuel-- && ({}); {}) {{", indent_of(rule), texts[0],
                                      max_rounds, texts[1], texts[2]),
                          rule.counter);
    default:
      return texts[0].empty() ? "" : indent_of(rule) + texts[0];
  }
}

std::vector<Edit> Grammar::edits(std::span<const Patch> patches) const {
  std::vector<Edit> edits;
  const auto add = [&](Edit edit) {
    const auto after_its_line = std::ranges::upper_bound(edits, edit.line, {}, &Edit::line);
    edits.insert(after_its_line, std::move(edit));
  };
  std::vector<std::string> texts;
  texts.reserve(rules_.size());
  for (const Rule& rule : rules_) texts.push_back(rule.text);
  for (const Patch& patch : patches) {
    const Rule& target = rules_.at(patch.target);
    const std::string& copy = rules_.at(patch.donor).text;
    if (patch.kind == Patch::Kind::insert) {
      add({target.line, false, indent_of(target) + copy});
    } else {
      texts[patch.target] = patch.kind == Patch::Kind::erase ? remains_of(target) : copy;
    }
  }
  for (int first = 0, count = 0; first < std::ssize(rules_); first += count) {
    count = rules_[first].type == RuleType::loop_start ? 3 : 1;
    const auto now = std::span(texts).subspan(first, count);
    if (std::ranges::equal(now, rules().subspan(first, count), {}, {}, &Rule::text)) continue;
    add({rules_[first].line, true, write_line(first, now)});
  }
  return edits;
}

}  // namespace rotor::improve
