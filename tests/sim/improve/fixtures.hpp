#pragma once

#include <algorithm>
#include <cmath>

#include "sim/improve/judge.hpp"
#include "tests/helpers/workers.hpp"

namespace rotor::improve {

// The rule of a type on the first line that contains these words.
inline int rule_at(const Grammar& grammar, RuleType type, std::string_view words) {
  const std::vector<std::string> lines = lines_of(grammar.source());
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
class PretendJudge : public Judge {
 public:
  static constexpr double start_rate = 1e9;
  const Patch helpful = erasing(RuleType::statement, "tile(0, -1, j)");
  bool helpful_edit_is_valid = true;
  std::vector<Genome> seen;

  Weighing weigh(std::span<const Genome> genomes, Care /*care*/) override {
    Weighing weighing{.v4 = start_rate, .v5 = 10 * start_rate};
    for (const Genome& genome : genomes) {
      seen.push_back(genome);
      Trial& trial = weighing.trials.emplace_back();
      const auto edits_a_condition = [](const Patch& patch) {
        return Grammar::of_subject().rules()[patch.target].type == RuleType::condition;
      };
      if (std::ranges::any_of(genome.patches, edits_a_condition)) {
        trial.finding.outcome = Outcome::wrong;
        continue;
      }
      trial.rate = start_rate * std::sqrt(std::min(genome.switches.at("STEPS"), 4)) *
                   (genome.switches.at("CELLS_DOWN") >= 4 ? 2 : 1) * (has_helpful_edit(genome) ? 1.1 : 1);
      for (const auto& [name, value] : genome.switches) trial.code = 31 * trial.code + value;
      trial.code = 2 * trial.code + (has_helpful_edit(genome) ? 1 : 0);
    }
    return weighing;
  }

  Finding validate(const Genome& genome) override {
    return helpful_edit_is_valid || !has_helpful_edit(genome) ? Finding{} : Finding{Outcome::wrong, "wrong at n = 3"};
  }

 private:
  bool has_helpful_edit(const Genome& genome) const { return std::ranges::count(genome.patches, helpful) != 0; }
};

}  // namespace rotor::improve
