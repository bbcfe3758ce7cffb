#include "sim/membrane/generic/dense_engine.hpp"

#include <algorithm>
#include <numeric>

#include "sim/membrane/generic/rule_index.hpp"
#include "sim/membrane/random.hpp"

namespace rotor::membrane {
namespace {

constexpr std::size_t max_entries = std::size_t{1} << 25;

Symbol only_symbol(const Multiset& objects) { return objects.empty() ? none : objects[0].symbol; }

}  // namespace

std::optional<std::string> dense_unavailable_reason(const Model& model) {
  if (model.is_tissue()) return "this is a tissue";
  if (model.kind == ModelKind::Transition) return "this is a transition system";
  if (model.kind == ModelKind::MinimalCooperation) return "this model has cooperative rules";
  for (const Membrane& membrane : model.membranes) {
    if (membrane.parent == none) continue;
    if (membrane.parent != 0) return "this structure is more than two levels deep";
    if (std::ranges::any_of(membrane.objects, [](const Item& item) { return item.count > UINT32_MAX; })) {
      return "this model starts with a count of more than 32 bits";
    }
  }
  if (model.labels.size() * charge_kinds * dense_row_length(model) > max_entries) {
    return "this model has too many labels and objects for its rule table";
  }
  return std::nullopt;
}

std::size_t dense_row_length(const Model& model) { return (model.alphabet.size() / 32 + 1) * 32; }

std::size_t dense_bytes_per_membrane(const Model& model) {
  const std::size_t configuration = dense_row_length(model) * sizeof(std::uint32_t) + sizeof(DenseMembrane);
  return 2 * configuration + sizeof(Rank) + sizeof(std::uint64_t);
}

std::vector<RuleId> dense_rule_order(const Model& model, std::optional<std::uint64_t> seed, std::int64_t step) {
  std::vector<RuleId> order(model.rules.size());
  std::iota(order.begin(), order.end(), 0);
  if (seed) Random(*seed, step).shuffle(std::span(order));
  return order;
}

DenseRules::DenseRules(const Model& model, std::vector<RuleId> rule_order)
    : order(std::move(rule_order)),
      entries(model.labels.size() * charge_kinds * dense_row_length(model)),
      skin_takers(model.alphabet.size()) {
  for (Rank rank = 0; rank < order.size(); ++rank) {
    const Rule& rule = model.rules[order[rank]];
    const auto first_product = static_cast<std::uint32_t>(products.size());
    products.insert(products.end(), rule.inside.gives.begin(), rule.inside.gives.end());
    const Symbol taken = only_symbol(rule.inside.takes);
    rules.push_back({rule.action, kind_of(rule.label, rule.new_charge), kind_of(rule.label, rule.sibling_charge), taken,
                     only_symbol(rule.outside.gives), only_symbol(rule.sibling), first_product,
                     static_cast<std::uint32_t>(products.size())});
    if (taken == none) {
      skin_takers[only_symbol(rule.outside.takes)].push_back(rank);
      continue;
    }
    if (rule.label == model.membranes[0].label && rule.action == MembraneAction::Keep)
      skin_takers[taken].push_back(rank);
    DenseEntry& entry = entries[kind_of(rule.label, rule.charge) * dense_row_length(model) + taken];
    Rank& first = rule.exclusive ? entry.exclusive : entry.evolution;
    if (first == none && entry.evolution == none) first = rank;
  }
}

}  // namespace rotor::membrane
