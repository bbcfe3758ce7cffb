#include "sim/membrane/generic/active_set.hpp"

#include <set>

namespace rotor::membrane {
namespace {

constexpr std::size_t min_regions = 256;

// With more than this, copying costs more than it saves.
std::size_t max_active(const Configuration& whole) { return whole.regions.size() / 16; }

// Returns the number of objects, of which the environment's do not count.
double append_entries(const Configuration& from, std::uint32_t region, Configuration& to, Region& written) {
  const Multiset objects = from.read(region).objects;
  written.begin = to.symbols.size();
  for (const Item& item : objects) {
    to.symbols.push_back(item.symbol);
    to.counts.push_back(item.count);
  }
  written.end = to.symbols.size();
  return region == 0 ? 0 : size_of(objects);
}

}  // namespace

template <class Visit>
bool ActiveSet::for_each_rule(const Configuration& whole, std::uint32_t region, const Visit& visit) const {
  const Region& place = whole.regions[region];
  for (std::size_t entry = place.begin; entry < place.end; ++entry) {
    if (!std::ranges::all_of(neighbour_rules_[whole.symbols[entry]], visit)) return false;
    if (region == 0) continue;
    const auto triggers = index_.triggered_by(whole.symbols[entry], kind_of(place.label, place.charge));
    if (!std::ranges::all_of(triggers, visit, &RuleIndex::Trigger::rule)) return false;
  }
  return true;
}

bool ActiveSet::is_active(const Configuration& whole, std::uint32_t region) const {
  return !for_each_rule(whole, region, [](RuleId) { return false; });
}

void ActiveSet::rebuild(const Configuration& whole) {
  max_entries_ = 0;
  if (whole.regions.size() < min_regions) return;
  if (neighbour_rules_.empty()) {
    neighbour_rules_.resize(model_.alphabet.size());
    for (std::uint32_t kind = 0; kind < model_.labels.size() * charge_kinds; ++kind) {
      for (const auto& [symbol, rule] : index_.fed_by_parent(kind)) neighbour_rules_[symbol].push_back(rule);
      for (const auto& [symbol, rule] : index_.fed_by_child(kind)) neighbour_rules_[symbol].push_back(rule);
    }
  }
  active_.clear();
  for (std::uint32_t region = 0; region < whole.regions.size(); ++region) {
    if (is_active(whole, region)) active_.push_back(region);
    if (active_.size() > max_active(whole)) return;
  }
  labelled_.clear();
  for (std::uint32_t region = 1; region < whole.regions.size(); ++region)
    labelled_[whole.regions[region].label].push_back(region);
  max_entries_ = 2 * whole.symbols.size() + whole.regions.size();
}

std::vector<std::uint32_t> ActiveSet::regions(const Configuration& whole) const {
  if (whole.symbols.size() >= max_entries_) return {};
  std::set<std::uint32_t> needed{0};
  std::set<Label> labels;
  const auto add = [&](std::uint32_t region) {
    while (needed.insert(region).second) region = whole.regions[region].parent;
    return needed.size() <= max_active(whole);
  };
  const auto add_labelled = [&](Label label) {
    return !labels.insert(label).second || !labelled_.contains(label) || std::ranges::all_of(labelled_.at(label), add);
  };
  const auto add_for_rule = [&](RuleId id) {
    const Rule& rule = model_.rules[id];
    return (!rule.inside.takes.empty() || add_labelled(rule.label)) &&
           std::ranges::all_of(rule.partners, add_labelled, &Partner::label);
  };
  for (const std::uint32_t region : active_) {
    if (!add(region) || !for_each_rule(whole, region, add_for_rule)) return {};
  }
  return {needed.begin(), needed.end()};
}

void ActiveSet::write_back(const Configuration& part, std::span<const std::uint32_t> regions, Configuration& whole) {
  active_.clear();
  for (std::uint32_t at = 0; at < regions.size(); ++at) {
    Region& region = whole.regions[regions[at]];
    if (at > 0) whole.objects -= size_of(whole.read(regions[at]).objects);
    whole.objects += append_entries(part, at, whole, region);
    region.charge = part.regions[at].charge;
    if (is_active(whole, regions[at])) active_.push_back(regions[at]);
  }
}

Configuration extract(const Configuration& whole, std::span<const std::uint32_t> regions) {
  Configuration part;
  for (const std::uint32_t number : regions) {
    Region& region = part.regions.emplace_back(whole.regions[number]);
    region.parent = std::ranges::lower_bound(regions, region.parent) - regions.begin();
    part.objects += append_entries(whole, number, part, region);
  }
  return part;
}

}  // namespace rotor::membrane
