#include "sim/membrane/population/system_builder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "support/error.hpp"

namespace rotor::membrane::population {
namespace {

constexpr double sum_tolerance = 1e-4;
// The weights of all blocks on a slot then add up within 64 bits.
constexpr std::uint64_t max_weight = std::uint64_t{1} << 40;

}  // namespace

void SystemBuilder::add_environment(const std::string& label) {
  system_.regions.push_back({label, static_cast<std::uint32_t>(system_.environments.size())});
  system_.charges.push_back(Charge::Neutral);
  system_.environments.push_back(label);
}

std::uint32_t SystemBuilder::add_membrane(const std::string& label, std::uint32_t parent, Charge charge) {
  system_.regions.push_back({label, system_.regions[parent].environment});
  system_.charges.push_back(charge);
  return system_.regions.size() - 1;
}

std::uint32_t SystemBuilder::slot_of(std::uint32_t region, Symbol symbol) {
  const auto [entry, added] = slots_.try_emplace(std::uint64_t{region} << 32 | symbol, system_.slots.size());
  if (added) {
    system_.slots.push_back({region, symbol});
    system_.counts.push_back(0);
  }
  return entry->second;
}

void SystemBuilder::fill(std::uint32_t region, const Multiset& objects) {
  for (const Item& item : objects) {
    const std::uint32_t slot = slot_of(region, item.symbol);
    system_.counts[slot] = item.count;
  }
}

Multiset SystemBuilder::in_slots(const std::vector<Placed>& objects) {
  std::vector<Item> items;
  items.reserve(objects.size());
  for (const Placed& object : objects) items.push_back({slot_of(object.region, object.symbol), object.copies});
  return normalised(std::move(items));
}

void SystemBuilder::add_rule(const PlacedRule& rule) {
  items_ += rule.takes.size() + rule.gives.size();
  if (++rules_ > max_rules || items_ > max_items)
    refuse("over all environments, this goes past the limit of {} rules with {} objects", max_rules, max_items);
  RightSides& block =
      blocks_.try_emplace({rule.region, rule.charge, in_slots(rule.takes)}, RightSides{rule.new_charge, rule.offset})
          .first->second;
  if (block.new_charge != rule.new_charge) refuse("an earlier rule has this left side but gives another charge");
  block.outcomes.push_back({rule.probability, in_slots(rule.gives)});
}

// Returns the sum of its probabilities.
double SystemBuilder::pack_block(const LeftSide& left, RightSides& right) {
  const auto sum = [&] {
    double total = 0;
    for (const Outcome& outcome : right.outcomes) total += outcome.probability;
    return total;
  };
  // Equal rules all count, unless there is too much probability with them: then a range has repeated one.
  if (sum() > 1 + sum_tolerance) {
    std::set<Outcome> seen;
    std::erase_if(right.outcomes, [&](const Outcome& outcome) { return !seen.insert(outcome).second; });
  }
  const auto end_of = [](const auto& list) { return static_cast<std::uint32_t>(list.size()); };
  Block block{end_of(system_.reactants), 0, end_of(system_.rules), 0, left.region, left.charge, right.new_charge};
  for (const Item& item : left.takes) system_.reactants.push_back({item.symbol, item.count});
  double remaining = 1;
  for (const Outcome& outcome : right.outcomes) {
    const bool takes_rest = &outcome == &right.outcomes.back() || outcome.probability >= remaining;
    Rule rule{takes_rest ? 1 : outcome.probability / remaining, end_of(system_.products)};
    for (const Item& item : outcome.gives) system_.products.push_back({item.symbol, item.count});
    rule.end_product = end_of(system_.products);
    system_.rules.push_back(rule);
    remaining -= outcome.probability;
  }
  block.end_reactant = end_of(system_.reactants);
  block.end_rule = end_of(system_.rules);
  system_.blocks.push_back(block);
  return sum();
}

// Exact, by the least common multiple of a slot's multiplicities; to 12 digits where that is too large.
void SystemBuilder::weigh_reactants() {
  std::vector<Count> multiples(system_.slots.size(), 1), fewest(system_.slots.size(), UINT64_MAX);
  for (const Reactant& reactant : system_.reactants) {
    Count& multiple = multiples[reactant.slot];
    const Count factor = reactant.copies / std::gcd(multiple, reactant.copies);
    multiple = multiple <= max_weight / factor ? multiple * factor : 0;
    fewest[reactant.slot] = std::min(fewest[reactant.slot], reactant.copies);
  }
  for (Reactant& reactant : system_.reactants) {
    const double ratio = static_cast<double>(fewest[reactant.slot]) / static_cast<double>(reactant.copies);
    const Count multiple = multiples[reactant.slot];
    reactant.weight = multiple != 0 ? multiple / reactant.copies : static_cast<Count>(std::ceil(ratio * max_weight));
  }
}

System SystemBuilder::finish(const std::function<void(unsigned offset, double sum)>& report_sum) {
  std::vector<std::uint32_t> users(system_.slots.size());
  for (const auto& [left, right] : blocks_) {
    for (const Item& item : left.takes) ++users[item.symbol];
  }
  // Each block goes under the slot that it shares least, which is the likeliest to be empty: the animal, not its food.
  std::vector<std::pair<std::uint32_t, decltype(blocks_)::pointer>> listed;
  listed.reserve(blocks_.size());
  for (auto& block : blocks_) {
    const Item rarest = std::ranges::min(block.first.takes, {}, [&](const Item& item) { return users[item.symbol]; });
    listed.emplace_back(rarest.symbol, &block);
  }
  std::ranges::stable_sort(listed, {}, [](const auto& entry) { return entry.first; });
  system_.first_block.assign(system_.slots.size() + 1, 0);
  for (const auto& [slot, block] : listed) {
    ++system_.first_block[slot + 1];
    const double sum = pack_block(block->first, block->second);
    if (std::abs(sum - 1) > sum_tolerance) report_sum(block->second.offset, sum);
  }
  std::partial_sum(system_.first_block.begin(), system_.first_block.end(), system_.first_block.begin());
  weigh_reactants();
  return std::move(system_);
}

}  // namespace rotor::membrane::population
