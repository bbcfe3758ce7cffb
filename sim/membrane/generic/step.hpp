#pragma once

#include <optional>

#include "sim/membrane/generic/configuration.hpp"
#include "sim/membrane/generic/rule_index.hpp"
#include "support/thread_team.hpp"

namespace rotor::membrane {

// A rule applied `times` with one region as its subject.
struct Application {
  std::uint32_t region = 0;
  RuleId rule = 0;
  Count times = 0;
  std::size_t first_partner = 0;  // in Selection::partners, which has one region for each of the rule's partners
};

// A maximal multiset of rule applications for one configuration.
struct Selection {
  std::vector<Count> remaining;   // by entry: the copies that `applications` leave
  std::vector<RuleId> evolution;  // by entry: the uncontested rule that rewrites them all, or `none`
  std::vector<Application> applications;
  std::vector<std::uint32_t> partners;
  std::size_t entries_left = 0;  // an upper bound on the entries once `evolution` is applied
  bool any_evolution = false;
  bool track_competition = false;  // set by the caller, as it takes time
  bool competed = false;           // a rule got less than it could have, because of another of its priority

  bool empty() const { return !any_evolution && applications.empty(); }
  std::size_t bytes() const { return bytes_of(remaining, evolution, applications, partners); }
};

// The skin neither divides, dissolves nor takes objects in, and only a childless membrane divides.
inline bool may_be_subject(const Model& model, const Rule& rule, const Region& place) {
  if (rule.action == MembraneAction::Divide && place.has_children) return false;
  const bool is_skin = place.parent == 0 && !model.is_tissue();
  return !is_skin || (rule.action == MembraneAction::Keep && rule.outside.takes.empty());
}

// Both phases can share their regions out among a team, so many at a time. The result is the same as without one.
inline constexpr std::uint32_t regions_per_task = 256;
inline int tasks_for(std::size_t regions) {
  return static_cast<int>((regions + regions_per_task - 1) / regions_per_task);
}

struct RandomChoice {
  std::uint64_t seed = 0;
  std::int64_t step = 0;
};

// The first phase of a step. Rules take what they can by priority, then in source order, then by membrane; a random
// choice shuffles within each priority and deals random shares first. Throws LimitReached past `memory` bytes.
void select(const Model& model, const RuleIndex& index, const Configuration& now, std::optional<RandomChoice> random,
            std::size_t memory, Selection& selection, ThreadTeam* team = nullptr);

// The second phase of a step: writes to `next` what the selection makes of `now`.
// Throws LimitReached if a count would overflow or the work would take more than `memory` bytes.
void execute(const Model& model, const RuleIndex& index, const Configuration& now, const Selection& selection,
             std::size_t memory, Configuration& next, ThreadTeam* team = nullptr);

}  // namespace rotor::membrane
