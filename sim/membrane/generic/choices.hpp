#pragma once

#include "sim/membrane/generic/step.hpp"

// Every selection that a small configuration allows, where `select` finds one of them.
namespace rotor::membrane {

// One rule in one place, and how often it is applied there.
struct RuleUse {
  RuleId rule = 0;
  std::uint32_t region = 0;
  std::vector<std::uint32_t> partners;
  Count times = 0;

  auto place() const { return std::tie(rule, region, partners); }
  auto operator<=>(const RuleUse&) const = default;
};
using RuleUses = std::vector<RuleUse>;

// A selection as a sorted list with no place twice, and back.
RuleUses uses_of(const Model& model, const Configuration& now, const Selection& selection);
Selection selection_of(const Model& model, const Configuration& now, const RuleUses& uses);

// The copies of one entry that a single application takes. A tissue's unbounded objects have no entry.
struct Need {
  std::size_t entry = 0;
  Count copies = 0;
};
std::vector<Need> needs_of(const Model& model, const Configuration& now, const RuleUse& use);

// Rules that cannot all have what they could take alone. What they settle bears on no other rule.
struct Contest {
  RuleUses rivals;                       // by priority and source order; `times` is what each could take alone
  std::vector<std::size_t> entries;      // the objects of which there are too few
  std::vector<std::uint32_t> regions;    // the membranes that can serve only one of them
  std::vector<std::vector<Count>> ways;  // the maximal choices, as the times of each rival; source order's is first
  bool all_ways = true;                  // false if there were too many to list

  // Writes one of the ways in place of whatever these rivals had.
  void settle(std::size_t way, RuleUses& uses) const;
};

struct Choices {
  static constexpr std::size_t max_applicable = 20'000, max_rivals = 256, max_ways = 1000;

  RuleUses applicable;  // each as often as it could apply alone
  bool all_applicable = true;
  std::vector<Contest> contests;
};

// Only `applicable`.
Choices find_applicable(const Model& model, const RuleIndex& index, const Configuration& now);
Choices find_choices(const Model& model, const RuleIndex& index, const Configuration& now);

}  // namespace rotor::membrane
