#include "sim/membrane/generic/rule_index.hpp"

#include <numeric>
#include <unordered_map>

namespace rotor::membrane {
namespace {

bool is_plain_evolution(const Rule& rule) {
  return rule.inside.takes.size() == 1 && rule.inside.takes[0].count == 1 && !rule.exclusive &&
         rule.action == MembraneAction::Keep && rule.outside == Exchange() && rule.partners.empty();
}

// Who wants each object.
class Demand {
 public:
  explicit Demand(const Model& model) : from_elsewhere_(model.alphabet.size()) {
    for (const Rule& rule : model.rules) {
      for (const Item& item : rule.inside.takes) ++own_[key(rule, item.symbol)];
      for (const Item& item : rule.outside.takes) from_elsewhere_[item.symbol] = true;
      for (const Partner& partner : rule.partners) {
        for (const Item& item : partner.exchange.takes) from_elsewhere_[item.symbol] = true;
      }
    }
  }

  // How many rules of this rule's kind take the object from their own membrane.
  int competing_rules(const Rule& rule, Symbol symbol) const { return own_.at(key(rule, symbol)); }
  bool is_taken_from_elsewhere(Symbol symbol) const { return from_elsewhere_[symbol]; }

 private:
  static std::uint64_t key(const Rule& rule, Symbol symbol) {
    return std::uint64_t{kind_of(rule.label, rule.charge)} << 32 | symbol;
  }

  std::unordered_map<std::uint64_t, int> own_;
  std::vector<bool> from_elsewhere_;
};

}  // namespace

RuleIndex::RuleIndex(const Model& model, std::vector<RuleId> order)
    : starts_(model.alphabet.size() + 1),
      fed_by_parent_(model.labels.size() * charge_kinds),
      fed_by_child_(fed_by_parent_.size()),
      order_(std::move(order)),
      ranks_(model.rules.size()),
      unbounded_(model.alphabet.size()) {
  for (const Item& item : model.unbounded) unbounded_[item.symbol] = true;
  const Demand demand(model);
  std::vector<std::pair<Symbol, Trigger>> listed;
  for (RuleId id = 0; id < model.rules.size(); ++id) {
    const Rule& rule = model.rules[id];
    const std::uint32_t kind = kind_of(rule.label, rule.charge);
    only_products_.push_back(size_of(rule.inside.gives) == 1 ? rule.inside.gives[0].symbol : none);
    if (rule.inside.takes.empty()) {
      const auto finite = std::ranges::find_if(rule.outside.takes, [&](Item item) { return !unbounded_[item.symbol]; });
      const auto child =
          std::ranges::find_if(rule.partners, [](const Partner& p) { return !p.exchange.takes.empty(); });
      if (finite != rule.outside.takes.end()) {
        fed_by_parent_[kind].push_back({finite->symbol, id});
      } else {
        fed_by_child_[kind].push_back({child->exchange.takes[0].symbol, id});
      }
      continue;
    }
    // The object that the fewest rules want wakes the fewest in vain.
    const Symbol symbol = std::ranges::min(rule.inside.takes, {}, [&](const Item& item) {
                            return demand.competing_rules(rule, item.symbol);
                          }).symbol;
    const bool uncontested = is_plain_evolution(rule) && demand.competing_rules(rule, symbol) == 1 &&
                             !demand.is_taken_from_elsewhere(symbol);
    listed.emplace_back(symbol, Trigger{kind, id, static_cast<std::uint32_t>(rule.inside.gives.size()), uncontested});
    ++starts_[symbol + 1];
  }
  std::ranges::sort(listed, {},
                    [](const auto& row) { return std::tuple(row.first, row.second.kind, row.second.rule); });
  for (const auto& [symbol, trigger] : listed) triggers_.push_back(trigger);
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());

  if (order_.empty()) {
    order_.resize(model.rules.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, {},
                      [&](RuleId id) { return std::pair(model.rules[id].priority.value_or(INT64_MAX), id); });
  }
  for (std::uint32_t rank = 0; rank < order_.size(); ++rank) ranks_[order_[rank]] = rank;
  for (auto& listings : fed_by_parent_) std::ranges::sort(listings);
  for (auto& listings : fed_by_child_) std::ranges::sort(listings);
}

}  // namespace rotor::membrane
