#include "sim/membrane/plingua/rule_forms.hpp"

#include <algorithm>

#include "sim/membrane/plingua/value.hpp"

namespace rotor::membrane::plingua {
namespace {

void require(bool holds, const char* message) {
  if (!holds) fail("{}", message);
}

template <class Test>
bool any_brackets(const WrittenRule& written, Test test) {
  const auto within = [&](const Brackets& outer) { return test(outer) || std::ranges::any_of(outer.children, test); };
  return within(written.left) || std::ranges::any_of(written.right, within);
}

bool has_charges(const WrittenRule& written) {
  return any_brackets(written, [](const Brackets& b) { return b.charge != Charge::Neutral; });
}

bool has_children(const WrittenRule& written) {
  return any_brackets(written, [](const Brackets& b) { return !b.children.empty(); });
}

// What every one-way rule shares: both sides of one membrane, and whether it divides or dissolves.
Rule rewriting(WrittenRule& written) {
  require(!written.two_way, "'<-->' belongs to the tissue models");
  require(written.right.size() <= 2, "a membrane divides into two, no more");
  for (const Brackets& result : written.right) {
    require(result.label == none || result.label == written.left.label, "a rule cannot change a membrane's label");
  }
  Rule rule{.label = written.left.label, .charge = written.left.charge, .new_charge = written.left.charge};
  rule.priority = written.priority;
  rule.inside.takes = std::move(written.left.objects);
  rule.outside = {std::move(written.left_outside), std::move(written.right_outside)};
  if (written.right.empty() || written.right[0].dissolves) rule.action = MembraneAction::Dissolve;
  if (written.right.empty()) return rule;
  rule.new_charge = written.right[0].charge;
  rule.inside.gives = std::move(written.right[0].objects);
  if (written.right.size() == 2) {
    require(!written.right[0].dissolves && !written.right[1].dissolves, "a dividing membrane cannot dissolve");
    require(rule.outside == Exchange(), "a dividing membrane exchanges nothing with its surroundings");
    rule.action = MembraneAction::Divide;
    rule.sibling_charge = written.right[1].charge;
    rule.sibling = std::move(written.right[1].objects);
  }
  return rule;
}

Rule active_rule(WrittenRule& written, bool cooperative) {
  require(!written.priority, "this model has no priorities");
  require(!has_children(written), "in this model a rule shows one membrane, with none inside it");
  Rule rule = rewriting(written);
  const double taken = size_of(rule.inside.takes) + size_of(rule.outside.takes);
  require(taken > 0, "a rule needs an object on its left");
  require(cooperative || taken == 1,
          "membrane_division allows one object on the left of a rule; minimal_cooperation allows two");
  require(taken <= 2, "minimal_cooperation allows at most two objects on the left of a rule");
  const bool sends_in = !rule.outside.takes.empty();
  if (sends_in) {
    require(rule.inside.takes.empty() && rule.outside.gives.empty() && rule.action == MembraneAction::Keep,
            "a send-in rule has the form a []'h --> [b]'h");
  }
  rule.exclusive =
      sends_in || written.has_right_outside || rule.action != MembraneAction::Keep || rule.new_charge != rule.charge;
  if (!rule.exclusive) return rule;
  require(sends_in || rule.action != MembraneAction::Keep || rule.inside.gives.empty(),
          "an evolution rule neither changes the charge nor sends objects out");
  require(size_of(rule.inside.gives) + size_of(rule.outside.gives) <= 1 && size_of(rule.sibling) <= 1,
          "only an evolution rule may produce more than one object");
  return rule;
}

Rule transition_rule(WrittenRule& written) {
  require(!has_charges(written), "the transition model has no charges");
  require(written.right.size() < 2, "the transition model has no division");
  Rule rule = rewriting(written);
  std::vector<Brackets> no_children;
  std::vector<Brackets>& before = written.left.children;
  std::vector<Brackets>& after = written.right.empty() ? no_children : written.right[0].children;
  std::ranges::sort(before, {}, &Brackets::label);
  std::ranges::sort(after, {}, &Brackets::label);
  require(std::ranges::equal(before, after, {}, &Brackets::label, &Brackets::label),
          "both sides must show the same inner membranes, as in [a []'k --> [b]'k]'h");
  require(std::ranges::adjacent_find(before, {}, &Brackets::label) == before.end(),
          "a rule may show each inner label once");
  bool takes = !rule.inside.takes.empty() || !rule.outside.takes.empty();
  for (std::size_t i = 0; i < before.size(); ++i) {
    require(before[i].children.empty() && after[i].children.empty(), "a rule reaches one level inward at most");
    require(!before[i].dissolves && !after[i].dissolves, "@d dissolves the rule's own membrane, not an inner one");
    takes |= !before[i].objects.empty();
    rule.partners.push_back({before[i].label, {std::move(before[i].objects), std::move(after[i].objects)}});
  }
  require(takes, "a rule needs an object on its left");
  return rule;
}

Rule tissue_rule(WrittenRule& written) {
  require(!written.priority, "tissue rules have no priorities");
  require(!has_charges(written), "tissue cells have no charges");
  require(!has_children(written) && written.left_outside.empty() && !written.has_right_outside &&
              written.right.size() == (written.two_way ? 1 : 2) && !written.right[0].dissolves,
          "a tissue rule is [u]'i <--> [v]'j or [a]'i --> [b]'i [c]'i");
  if (!written.two_way) {
    Rule rule = rewriting(written);
    require(size_of(rule.inside.takes) == 1 && size_of(rule.inside.gives) <= 1 && size_of(rule.sibling) <= 1,
            "a cell divides on one object, and each daughter gets one in its place");
    rule.exclusive = true;
    return rule;
  }
  Brackets &here = written.left, &there = written.right[0];
  require(there.label != none, "the right side of '<-->' needs a label");
  require(there.label != here.label, "the two labels of '<-->' must differ");
  if (here.objects.empty()) std::swap(here, there);
  require(!here.objects.empty(), "a rule must move at least one object");
  return {.label = here.label,
          .inside = {here.objects, there.objects},
          .partners = {{there.label, {there.objects, here.objects}}}};
}

}  // namespace

Rule interpret(WrittenRule written, ModelKind kind) {
  require(!written.left.dissolves, "@d belongs on the right of a rule");
  if (kind == ModelKind::Tissue) return tissue_rule(written);
  if (kind == ModelKind::Transition) return transition_rule(written);
  return active_rule(written, kind == ModelKind::MinimalCooperation);
}

void resolve_environment(Rule& rule, const Model& model) {
  if (rule.label == model.environment_label) {
    require(!rule.partners.empty(), "the environment cannot divide");
    std::swap(rule.label, rule.partners[0].label);
    std::swap(rule.inside, rule.partners[0].exchange);
  }
  if (rule.partners.empty() || rule.partners[0].label != model.environment_label) return;
  rule.outside = std::move(rule.partners[0].exchange);
  rule.partners = std::vector<Partner>();
  const auto is_finite = [&](const Item& item) { return count_of(model.unbounded, item.symbol) == 0; };
  require(!rule.inside.takes.empty() || std::ranges::any_of(rule.outside.takes, is_finite),
          "this rule would draw endlessly on the environment in a single step");
}

}  // namespace rotor::membrane::plingua
