#include "sim/membrane/generic/choices.hpp"

#include <map>
#include <numeric>

#include "sim/membrane/limits.hpp"

namespace rotor::membrane {
namespace {

Count times_within(std::span<const Need> needs, const std::vector<Count>& counts, bool exclusive) {
  Count times = exclusive ? 1 : limits::count;
  for (const auto& [entry, copies] : needs)
    times = std::min(times, entry == Configuration::absent ? 0 : counts[entry] / copies);
  return times;
}

// The membranes that a use keeps from others: all of them if it is exclusive, and otherwise those that are.
std::vector<std::uint32_t> engaged_by(const Model& model, const RuleUse& use) {
  if (!model.is_tissue())
    return model.rules[use.rule].exclusive ? std::vector{use.region} : std::vector<std::uint32_t>();
  std::vector<std::uint32_t> cells = use.partners;
  cells.push_back(use.region);
  return cells;
}

// Adds the use with every choice of the partners that it still lacks.
void add_applicable(const Model& model, const Configuration& now, RuleUse& use, Choices& choices) {
  const Rule& rule = model.rules[use.rule];
  use.times = times_within(needs_of(model, now, use), now.counts, rule.exclusive);
  if (use.times == 0) return;
  if (use.partners.size() == rule.partners.size()) {
    choices.all_applicable = choices.applicable.size() < Choices::max_applicable;
    if (choices.all_applicable) choices.applicable.push_back(use);
    return;
  }
  for (std::uint32_t other = 1; other < now.regions.size() && choices.all_applicable; ++other) {
    const Region& place = now.regions[other];
    if (place.label != rule.partners[use.partners.size()].label || place.parent != (model.is_tissue() ? 0 : use.region))
      continue;
    use.partners.push_back(other);
    add_applicable(model, now, use, choices);
    use.partners.pop_back();
  }
}

// Tries every count of every rival, the largest first, and keeps the choices to which nothing could be added.
class WayFinder {
 public:
  WayFinder(const Model& model, const Configuration& now, Contest& contest)
      : contest_(contest),
        remaining_(now.counts),
        exclusive_users_(now.regions.size()),
        users_(now.regions.size()),
        times_(contest.rivals.size()) {
    for (const RuleUse& use : contest.rivals) {
      const Rule& rule = model.rules[use.rule];
      rivals_.push_back({needs_of(model, now, use), engaged_by(model, use), rule.exclusive, rule.priority});
    }
    for (auto rival = rivals_.begin(); rival != rivals_.end(); ++rival) {
      rival->may_yield = std::any_of(rival + 1, rivals_.end(), [&](const Rival& later) {
        return later.priority == rival->priority && overlap(*rival, later);
      });
    }
  }

  void find(std::size_t next = 0) {
    const bool priority_ends =
        next == rivals_.size() || (next > 0 && rivals_[next].priority != rivals_[next - 1].priority);
    for (std::size_t earlier = 0; priority_ends && earlier < next; ++earlier) {
      if (room_for(rivals_[earlier]) > 0) return;
    }
    if (next == rivals_.size()) {
      contest_.all_ways = contest_.ways.size() < Choices::max_ways;
      if (contest_.all_ways) contest_.ways.push_back(times_);
      return;
    }
    const Rival& rival = rivals_[next];
    for (Count times = room_for(rival); contest_.all_ways; --times) {
      if (++tries_ > max_tries) contest_.all_ways = false;
      times_[next] = times;
      take(rival, times, 1);
      find(next + 1);
      take(rival, times, -1);
      if (times == 0 || !rival.may_yield) return;
    }
  }

 private:
  static constexpr int max_tries = 50'000;

  struct Rival {
    std::vector<Need> needs;
    std::vector<std::uint32_t> engaged;
    bool exclusive = false;
    std::optional<std::int64_t> priority;
    bool may_yield = false;  // a later one of its priority could use what it leaves
  };

  static bool overlap(const Rival& a, const Rival& b) {
    return std::ranges::find_first_of(a.needs, b.needs, {}, &Need::entry, &Need::entry) != a.needs.end() ||
           std::ranges::find_first_of(a.engaged, b.engaged) != a.engaged.end();
  }

  Count room_for(const Rival& rival) const {
    const auto is_taken = [&](std::uint32_t region) {
      return (rival.exclusive ? users_ : exclusive_users_)[region] > 0;
    };
    return std::ranges::any_of(rival.engaged, is_taken) ? 0 : times_within(rival.needs, remaining_, rival.exclusive);
  }

  // A sign of -1 gives back.
  void take(const Rival& rival, Count times, int sign) {
    if (times == 0) return;
    for (const auto& [entry, copies] : rival.needs)
      remaining_[entry] = sign > 0 ? remaining_[entry] - copies * times : remaining_[entry] + copies * times;
    for (const std::uint32_t region : rival.engaged) {
      users_[region] += sign;
      if (rival.exclusive) exclusive_users_[region] += sign;
    }
  }

  Contest& contest_;
  std::vector<Rival> rivals_;
  std::vector<Count> remaining_;
  std::vector<int> exclusive_users_;
  std::vector<int> users_;
  std::vector<Count> times_;
  int tries_ = 0;
};

// Joins the uses that want the same scarce object or the same membrane.
std::vector<Contest> contests_among(const Model& model, const Configuration& now, const RuleUses& applicable) {
  struct Want {
    std::vector<std::size_t> uses;
    Count copies = 0;
    bool excessive = false;
  };
  std::map<std::size_t, Want> by_entry, by_region;
  for (std::size_t at = 0; at < applicable.size(); ++at) {
    const RuleUse& use = applicable[at];
    for (const auto& [entry, copies] : needs_of(model, now, use)) {
      Want& demand = by_entry[entry];
      demand.uses.push_back(at);
      demand.excessive = demand.excessive || (demand.copies += copies * use.times) > now.counts[entry];
    }
    for (const std::uint32_t region : engaged_by(model, use)) {
      by_region[region].uses.push_back(at);
      by_region[region].excessive |= model.rules[use.rule].exclusive;
    }
  }
  std::vector<std::size_t> leaders(applicable.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](std::size_t at) {
    while (leaders[at] != at) at = leaders[at] = leaders[leaders[at]];
    return at;
  };
  for (auto* demands : {&by_entry, &by_region}) {
    std::erase_if(*demands, [](const auto& row) { return !row.second.excessive || row.second.uses.size() < 2; });
    for (const auto& [what, demand] : *demands) {
      for (const std::size_t at : demand.uses) leaders[leader_of(at)] = leader_of(demand.uses[0]);
    }
  }
  std::map<std::size_t, Contest> by_leader;
  for (const auto& [entry, demand] : by_entry) by_leader[leader_of(demand.uses[0])].entries.push_back(entry);
  for (const auto& [region, demand] : by_region) by_leader[leader_of(demand.uses[0])].regions.push_back(region);
  for (std::size_t at = 0; at < applicable.size(); ++at) {
    if (const auto found = by_leader.find(leader_of(at)); found != by_leader.end())
      found->second.rivals.push_back(applicable[at]);
  }
  std::vector<Contest> contests;
  contests.reserve(by_leader.size());
  for (auto& [leader, contest] : by_leader) contests.push_back(std::move(contest));
  return contests;
}

}  // namespace

std::vector<Need> needs_of(const Model& model, const Configuration& now, const RuleUse& use) {
  const Rule& rule = model.rules[use.rule];
  std::vector<Need> needs;
  const auto add = [&](std::uint32_t region, const Multiset& objects) {
    for (const Item& item : objects) {
      if (region != 0 || count_of(model.unbounded, item.symbol) == 0)
        needs.push_back({now.find(region, item.symbol), item.count});
    }
  };
  add(use.region, rule.inside.takes);
  add(now.regions[use.region].parent, rule.outside.takes);
  for (std::size_t i = 0; i < use.partners.size(); ++i) add(use.partners[i], rule.partners[i].exchange.takes);
  return needs;
}

RuleUses uses_of(const Model& model, const Configuration& now, const Selection& selection) {
  RuleUses parts, uses;
  for (std::uint32_t region = 1; region < now.regions.size(); ++region) {
    for (std::size_t entry = now.regions[region].begin; entry < now.regions[region].end; ++entry) {
      if (selection.evolution[entry] != none)
        parts.push_back({selection.evolution[entry], region, {}, selection.remaining[entry]});
    }
  }
  for (const auto& [region, rule, times, first_partner] : selection.applications) {
    const auto partners = std::span(selection.partners).subspan(first_partner, model.rules[rule].partners.size());
    parts.push_back({rule, region, {partners.begin(), partners.end()}, times});
  }
  std::ranges::sort(parts);
  for (RuleUse& part : parts) {
    if (!uses.empty() && uses.back().place() == part.place()) {
      uses.back().times += part.times;
    } else {
      uses.push_back(std::move(part));
    }
  }
  return uses;
}

Selection selection_of(const Model& model, const Configuration& now, const RuleUses& uses) {
  Selection selection{.remaining = now.counts,
                      .evolution = std::vector<RuleId>(now.counts.size(), none),
                      .entries_left = now.counts.size()};
  for (const RuleUse& use : uses) {
    selection.applications.push_back({use.region, use.rule, use.times, selection.partners.size()});
    selection.partners.insert(selection.partners.end(), use.partners.begin(), use.partners.end());
    for (const auto& [entry, copies] : needs_of(model, now, use)) selection.remaining[entry] -= copies * use.times;
  }
  return selection;
}

void Contest::settle(std::size_t way, RuleUses& uses) const {
  for (std::size_t at = 0; at < rivals.size(); ++at) {
    auto found = std::ranges::lower_bound(uses, rivals[at].place(), {}, &RuleUse::place);
    if (found == uses.end() || found->place() != rivals[at].place()) found = uses.insert(found, rivals[at]);
    found->times = ways.at(way)[at];
    if (found->times == 0) uses.erase(found);
  }
}

Choices find_applicable(const Model& model, const RuleIndex& index, const Configuration& now) {
  Choices choices;
  for (std::uint32_t region = 1; region < now.regions.size(); ++region) {
    const Region& place = now.regions[region];
    const std::uint32_t kind = kind_of(place.label, place.charge);
    const auto consider = [&](RuleId rule) {
      RuleUse use{rule, region};
      if (choices.all_applicable && may_be_subject(model, model.rules[rule], place))
        add_applicable(model, now, use, choices);
    };
    for (std::size_t entry = place.begin; entry < place.end; ++entry) {
      for (const RuleIndex::Trigger& trigger : index.triggered_by(now.symbols[entry], kind)) consider(trigger.rule);
    }
    for (const auto& [symbol, rule] : index.fed_by_parent(kind)) {
      if (now.find(place.parent, symbol) != Configuration::absent) consider(rule);
    }
    for (const RuleIndex::Listing& listing : index.fed_by_child(kind)) consider(listing.rule);
  }
  std::ranges::sort(choices.applicable);
  return choices;
}

Choices find_choices(const Model& model, const RuleIndex& index, const Configuration& now) {
  Choices choices = find_applicable(model, index, now);
  if (!choices.all_applicable) return choices;
  choices.contests = contests_among(model, now, choices.applicable);
  for (Contest& contest : choices.contests) {
    std::ranges::sort(contest.rivals, {},
                      [&](const RuleUse& use) { return std::tuple(index.rank_of(use.rule), use.place()); });
    contest.all_ways = contest.rivals.size() <= Choices::max_rivals;
    if (contest.all_ways) WayFinder(model, now, contest).find();
  }
  std::ranges::sort(choices.contests, {},
                    [](const Contest& contest) { return std::pair(contest.rivals[0].region, contest.rivals[0].rule); });
  return choices;
}

}  // namespace rotor::membrane
