#include "sim/improve/genetics/grammar.hpp"

#include <algorithm>
#include <map>

#include "sim/improve/genetics/rule_reader.hpp"
#include "support/embedded.hpp"
#include "support/error.hpp"

namespace rotor::improve {
namespace {

bool is_a_whole_statement(const Rule& rule) {
  return rule.type == RuleType::statement || rule.type == RuleType::barrier;
}

std::string with_counter(std::string text, const std::string& counter) {
  for (std::size_t at = 0; !counter.empty() && (at = text.find('@')) != std::string::npos;)
    text.replace(at, 1, counter);
  return text;
}

}  // namespace

Grammar::Grammar(std::string_view source) : source_(source), unchecked_(true), rules_(read_rules(source_, {}, false)) {
  list_patches();
}

Grammar::Grammar(std::string_view source, const std::set<std::size_t>& bodies)
    : source_(source), unchecked_(false), rules_(read_rules(source_, bodies, true)) {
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
    if (place.begin == place.end) continue;
    if (place.type != RuleType::loop_start && place.type != RuleType::operand) list({Patch::Kind::erase, target});
    const bool takes_guard = !unchecked_ && place.type == RuleType::statement && place.in_braces;
    for (int guard = 0; takes_guard && guard < std::ssize(guards); ++guard) list({Patch::Kind::guard, target, guard});
    std::set<std::string> texts_seen;
    for (int donor = 0; donor < std::ssize(rules_); ++donor) {
      const Rule& copied = rules_[donor];
      if (copied.function != place.function || !std::ranges::includes(place.scope, copied.uses)) continue;
      if (!texts_seen.insert(rule_type_names.at(static_cast<int>(copied.type)) + copied.text).second) continue;
      if (unchecked_ && (place.guards_barrier || (place.conditional && copied.type == RuleType::barrier))) continue;
      if (copied.type == place.type && copied.text != place.text) list({Patch::Kind::replace, target, donor});
      if (is_a_whole_statement(place) && is_a_whole_statement(copied) && place.in_braces)
        list({Patch::Kind::insert, target, donor});
    }
  }
}

std::string Grammar::describe(const Patch& patch) const {
  const Rule& target = rules_.at(patch.target);
  if (patch.kind == Patch::Kind::guard)
    return fmt::format("{}: only if {}  {}", target.line, guards.at(patch.donor), target.text);
  const std::string old = with_counter(target.text, target.counter),
                    copy = with_counter(rules_.at(patch.donor).text, target.counter);
  if (patch.kind == Patch::Kind::insert) return fmt::format("{}: insert  {}", target.line, copy);
  return patch.kind == Patch::Kind::erase ? fmt::format("{}: delete  {}", target.line, old)
                                          : fmt::format("{}: {}  →  {}", target.line, old, copy);
}

std::vector<Splice> Grammar::splices(std::span<const Patch> patches) const {
  std::vector<Splice> all;
  std::map<int, Splice> changed;  // by rule
  for (const Patch& patch : patches) {
    const Rule& target = rules_.at(patch.target);
    const std::string copy = patch.kind == Patch::Kind::guard
                                 ? fmt::format("if ({}) {}", guards.at(patch.donor), target.text)
                                 : rules_.at(patch.donor).text;
    if (patch.kind == Patch::Kind::insert) {
      all.push_back({target.begin, target.begin, copy});
    } else if (patch.kind == Patch::Kind::erase) {
      changed[patch.target] = {target.erased_from, target.end, target.remains};
    } else {
      changed[patch.target] = {target.begin, target.end, copy};
    }
  }
  for (int first = 0; unchecked_ && first < std::ssize(rules_); ++first) {
    if (rules_[first].type != RuleType::loop_start || changed.lower_bound(first) == changed.lower_bound(first + 3))
      continue;
    const auto part = [&](int rule) -> std::string& {
      return changed.try_emplace(rule, Splice{rules_[rule].begin, rules_[rule].end, rules_[rule].text})
          .first->second.text;
    };
    part(first) += fmt::format(", fuel = {}", max_rounds);
    part(first + 1) = fmt::format("fuel-- && ({})", part(first + 1));
  }
  for (const auto& [rule, splice] : changed)
    all.push_back({splice.begin, splice.end, with_counter(splice.text, rules_[rule].counter)});
  return all;
}

std::vector<Edit> Grammar::edits(std::span<const Patch> patches) const { return edits_of(source_, splices(patches)); }

}  // namespace rotor::improve
