#pragma once

#include <algorithm>
#include <cmath>

#include "sim/improve/evaluation/evaluator.hpp"
#include "sim/improve/genetics/subject.hpp"
#include "tests/helpers/workers.hpp"

namespace rotor::improve {

// The rule of a type on the first line that contains these words.
inline int rule_at(const Grammar& grammar, RuleType type, std::string_view words) {
  const std::vector<std::string> lines = lines_of<std::string>(grammar.source());
  const auto found = std::ranges::find_if(grammar.rules(), [&](const Rule& rule) {
    return rule.type == type && lines[rule.line - 1].find(words) != std::string::npos;
  });
  if (found == grammar.rules().end()) throw std::logic_error("no rule has " + std::string(words));
  return static_cast<int>(found - grammar.rules().begin());
}

inline Patch erasing(RuleType type, std::string_view words) {
  return {Patch::Kind::erase, rule_at(Grammar::of_subject(), type, words)};
}

inline Genome genome_with(const Switches& changes, std::vector<Patch> patches = {}) {
  Genome genome{.patches = std::move(patches)};
  for (const auto& [name, value] : changes) genome.switches.at(name) = value;
  return genome;
}

// A made-up landscape: only STEPS, CELLS_DOWN and one edit matter, and every edit of a condition is wrong.
class FakeEvaluator : public FitnessEvaluator {
 public:
  static constexpr double start_rate = 1e9;
  const Patch helpful = erasing(RuleType::statement, "tile(0, -1, j)");
  bool helpful_edit_is_valid = true;
  std::vector<std::string> seen;

  Evaluation evaluate(std::span<const KernelSource> sources, Effort /*effort*/) override {
    Evaluation evaluation{.v4 = start_rate, .v5 = 10 * start_rate};
    for (const KernelSource& source : sources) {
      seen.push_back(source.text);
      Fitness& fitness = evaluation.results.emplace_back();
      if (conditions_in(source.text) != conditions_in(Grammar::of_subject().source())) {
        fitness.verdict.outcome = Outcome::wrong;
        continue;
      }
      const Geometry& launch = source.launch;
      fitness.rate = start_rate * std::sqrt(std::min(launch.steps, 4)) *
                     (launch.height >= 4 * launch.block_height ? 2 : 1) * (has_helpful_edit(source) ? 1.1 : 1);
      const std::string switches = source.text.substr(0, source.text.find("#include"));
      fitness.code = std::hash<std::string>()(switches) + (has_helpful_edit(source) ? 1 : 0);
    }
    return evaluation;
  }

  Verdict validate(const KernelSource& source) override {
    return helpful_edit_is_valid || !has_helpful_edit(source) ? Verdict{} : Verdict{Outcome::wrong, "wrong at n = 3"};
  }

 private:
  static bool has_helpful_edit(const KernelSource& source) {
    return source.text.find("tile(0, -1, j) =") == std::string::npos;
  }

  static std::vector<std::string> conditions_in(std::string_view text) {
    std::vector<std::string> lines = lines_of<std::string>(text);
    std::erase_if(lines, [](const std::string& line) { return line.find("if (") == std::string::npos; });
    return lines;
  }
};

}  // namespace rotor::improve
