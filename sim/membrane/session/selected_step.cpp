#include "sim/membrane/session/selected_step.hpp"

#include <fmt/format.h>

#include <cmath>

namespace rotor::membrane {
namespace {

constexpr std::size_t max_contests = 64, max_rivals = 24;

template <class Filter>
std::vector<Firing> sum_by_rule(const RuleUses& uses, const Filter& counts) {
  std::vector<Firing> firings;
  for (const RuleUse& use : uses) {
    if (!counts(use)) continue;
    if (firings.empty() || firings.back().rule != use.rule) firings.push_back({use.rule});
    firings.back().times += std::min(use.times, UINT64_MAX - firings.back().times);
  }
  return firings;
}

// Each region's objects, with the copies that each rule takes set apart from those that stay.
std::vector<ShownObjects> show_taken(const Model& model, const RuleListing& listing, const SelectedStep& step) {
  const Configuration& now = step.before;
  std::map<std::size_t, std::map<std::uint32_t, Count>> taken;  // by entry and schema
  for (const RuleUse& use : step.uses) {
    for (const auto& [entry, copies] : needs_of(model, now, use))
      taken[entry][listing.schema_of[use.rule]] += copies * use.times;
  }
  std::vector<ShownObjects> regions(now.regions.size());
  for (std::uint32_t region = 0; region < regions.size(); ++region) {
    ShownObjects& shown = regions[region];
    Multiset objects = now.read(region).objects;
    shown.left_out = objects.size() - std::min(objects.size(), ShownObjects::max_objects);
    objects.resize(objects.size() - shown.left_out);
    for (Item left : in_reading_order(model, objects)) {
      for (const auto& [schema, copies] : taken[now.find(region, left.symbol)]) {
        shown.objects.push_back({typeset(model, Item{left.symbol, copies}), false, schema});
        left.count -= copies;
      }
      if (left.count > 0) shown.objects.push_back({typeset(model, left)});
    }
  }
  return regions;
}

// Of the ways that apply this rival more often, the one that changes the rest least.
std::optional<std::size_t> way_with_more(const Contest& contest, const std::vector<Count>& now, std::size_t rival) {
  std::optional<std::size_t> best;
  double least = HUGE_VAL;
  for (std::size_t way = 0; way < contest.ways.size(); ++way) {
    const std::vector<Count>& times = contest.ways[way];
    if (times[rival] <= now[rival]) continue;
    double change = 0;
    for (std::size_t i = 0; i < now.size(); ++i)
      change += static_cast<double>(std::max(times[i], now[i]) - std::min(times[i], now[i]));
    if (change < least) best = way;
    least = std::min(least, change);
  }
  return best;
}

ShownContest show_contest(const Model& model, const RuleListing& listing, const Numbering& numbering,
                          const SelectedStep& step, const Contest& contest) {
  const Configuration& now = step.before;
  const auto number_of = [&](std::uint32_t region) { return numbering.number_of(region - 1); };
  std::set<std::uint32_t> places(contest.regions.begin(), contest.regions.end());
  Multiset scarce;
  for (const std::size_t entry : contest.entries) {
    places.insert(std::ranges::upper_bound(now.regions, entry, {}, &Region::end) - now.regions.begin());
    scarce.push_back({now.symbols[entry], 1});
  }
  scarce = normalised(scarce);
  for (Item& item : scarce) item.count = 1;
  const std::uint32_t place = *places.begin();
  ShownContest shown{.place = places.size() > 1 ? fmt::format("{} membranes", places.size())
                              : place == 0      ? "The environment"
                                                : name_of_membrane(model, number_of(place)),
                     .membrane = number_of(std::max(place, 1U)),
                     .scarce = show(model, scarce, nullptr),
                     .rivals_left_out = contest.rivals.size() - std::min(contest.rivals.size(), max_rivals),
                     .ways = contest.ways.size(),
                     .all_ways = contest.all_ways};

  std::vector<Count> times;
  for (const RuleUse& rival : contest.rivals) {
    const auto found = std::ranges::lower_bound(step.uses, rival.place(), {}, &RuleUse::place);
    times.push_back(found != step.uses.end() && found->place() == rival.place() ? found->times : 0);
  }
  if (const auto found = std::ranges::find(contest.ways, times); found != contest.ways.end())
    shown.way = found - contest.ways.begin();
  for (std::size_t at = 0; at < contest.rivals.size() - shown.rivals_left_out; ++at) {
    const RuleUse& rival = contest.rivals[at];
    std::string where =
        places.size() == 1 && rival.region == place ? "" : fmt::format("in #{}", number_of(rival.region));
    for (const std::uint32_t partner : rival.partners)
      where += fmt::format("{}with #{}", where.empty() ? "" : " ", number_of(partner));
    shown.rivals.push_back({{typeset(model, model.rules[rival.rule]), times[at], listing.schema_of[rival.rule]},
                            where,
                            way_with_more(contest, times, at)});
  }
  return shown;
}

}  // namespace

std::vector<Firing> firings_of(const SelectedStep& step) {
  return sum_by_rule(step.uses, [](const RuleUse&) { return true; });
}

std::vector<Firing> firings_touching(const Model& model, const RuleIndex& index, const SelectedStep& step,
                                     std::size_t membrane) {
  const Configuration& before = step.before;
  Configuration after;
  execute(model, index, before, selection_of(model, before, step.uses), SIZE_MAX, after);
  const std::uint32_t origin = after.regions.at(membrane + 1).origin;
  std::vector<bool> survives(before.regions.size());
  for (const Region& region : after.regions) survives[region.origin] = true;
  const auto ends_here = [&](std::uint32_t region) {
    while (!survives[region]) region = before.regions[region].parent;
    return region == origin;
  };
  return sum_by_rule(step.uses, [&](const RuleUse& use) {
    return ends_here(use.region) || std::ranges::any_of(use.partners, ends_here) ||
           (model.rules[use.rule].outside != Exchange() && ends_here(before.regions[use.region].parent));
  });
}

ShownSelection show(const Model& model, const RuleListing& listing, const Numbering& numbering,
                    const SelectedStep& step, const Choices& choices) {
  ShownSelection shown{.regions = show_taken(model, listing, step),
                       .selected = show(model, listing, firings_of(step)),
                       .all_contests = choices.all_applicable && choices.contests.size() <= max_contests};
  for (const Contest& contest : std::span(choices.contests).first(std::min(choices.contests.size(), max_contests)))
    shown.contests.push_back(show_contest(model, listing, numbering, step, contest));
  return shown;
}

}  // namespace rotor::membrane
