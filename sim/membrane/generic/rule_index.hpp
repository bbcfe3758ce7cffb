#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "sim/membrane/model.hpp"

namespace rotor::membrane {

// A label and a charge as one number. Membranes of one kind have the same rules.
inline std::uint32_t kind_of(Label label, Charge charge) { return label * charge_kinds + static_cast<int>(charge); }

// Finds the rules that may apply to a membrane from the objects it holds, without looking at the others.
class RuleIndex {
 public:
  struct Trigger {
    std::uint32_t kind = 0;
    RuleId rule = 0;
    std::uint32_t products = 0;  // different objects that it leaves inside
    bool uncontested = false;    // an evolution of one object that no other rule wants, so it needs no choice
  };

  // An `order` of all the rules takes the place of priority and source order.
  explicit RuleIndex(const Model& model, std::vector<RuleId> order = {});

  // Each rule that takes something from its own membrane is listed under one of those objects.
  std::span<const Trigger> triggered_by(Symbol symbol, std::uint32_t kind) const {
    const Trigger *first = triggers_.data() + starts_[symbol], *last = triggers_.data() + starts_[symbol + 1];
    if (last - first > 8) first = std::ranges::lower_bound(first, last, kind, {}, &Trigger::kind);
    while (first != last && first->kind < kind) ++first;
    const Trigger* end = first;
    while (end != last && end->kind == kind) ++end;
    return {first, end};
  }
  // The other rules are listed under an object that they take from the parent or, if none, from a child, in its order.
  struct Listing {
    Symbol symbol = 0;
    RuleId rule = 0;
    auto operator<=>(const Listing&) const = default;
  };
  std::span<const Listing> fed_by_parent(std::uint32_t kind) const { return fed_by_parent_[kind]; }
  std::span<const Listing> fed_by_child(std::uint32_t kind) const { return fed_by_child_[kind]; }

  // Rules by priority and then in source order, and each rule's place in that order.
  RuleId rule_at(std::uint32_t rank) const { return order_[rank]; }
  std::uint32_t rank_of(RuleId rule) const { return ranks_[rule]; }

  // The one object that a rule leaves inside, as most do, or `none`. Far quicker to reach than the rule.
  Symbol only_product(RuleId rule) const { return only_products_[rule]; }
  bool is_unbounded(Symbol symbol) const { return unbounded_[symbol]; }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<Trigger> triggers_;
  std::vector<std::vector<Listing>> fed_by_parent_;
  std::vector<std::vector<Listing>> fed_by_child_;
  std::vector<RuleId> order_;
  std::vector<std::uint32_t> ranks_;
  std::vector<Symbol> only_products_;
  std::vector<bool> unbounded_;
};

}  // namespace rotor::membrane
