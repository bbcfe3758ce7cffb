#include "sim/membrane/notation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace rotor::membrane {
namespace {

class RuleWriter {
 public:
  explicit RuleWriter(const Model& model) : model_(model) {}

  std::vector<Term> write(const Rule& rule) {
    if (rule.priority) text(fmt::format("({})", *rule.priority));
    if (model_.is_tissue() && rule.action != MembraneAction::Divide) {
      communication(rule);
    } else if (!rule.exclusive && rule.outside == Exchange()) {
      rewriting(rule);
    } else {
      movement(rule);
    }
    return std::move(terms_);
  }

 private:
  void text(std::string base) { terms_.push_back({std::move(base)}); }

  void objects(const Multiset& multiset) {
    for (const Item& item : in_reading_order(model_, multiset)) terms_.push_back(typeset(model_, item));
  }

  void objects_or_lambda(const Multiset& multiset) { multiset.empty() ? text("λ") : objects(multiset); }

  void close(Label label, Charge charge) { terms_.push_back(closing_bracket(model_, label, charge)); }

  void membrane(const Multiset& contents, Label label, Charge charge) {
    text("[");
    objects(contents);
    close(label, charge);
  }

  // One side of a rule inside its brackets.
  void side(const Rule& rule, Multiset Exchange::* which) {
    objects(rule.inside.*which);
    for (const Partner& partner : rule.partners) membrane(partner.exchange.*which, partner.label, Charge::Neutral);
  }

  void communication(const Rule& rule) {
    text(fmt::format("({},", model_.labels[rule.label]));
    objects_or_lambda(rule.inside.takes);
    text("/");
    objects_or_lambda(rule.inside.gives);
    text(fmt::format(", {})", model_.labels[model_.partner_of(rule)]));
  }

  void rewriting(const Rule& rule) {
    text("[");
    side(rule, &Exchange::takes);
    text("→");
    side(rule, &Exchange::gives);
    if (rule.action == MembraneAction::Dissolve) text("δ");
    if (terms_.back().base == "→") text("λ");
    close(rule.label, rule.charge);
  }

  void movement(const Rule& rule) {
    objects(rule.outside.takes);
    text("[");
    side(rule, &Exchange::takes);
    close(rule.label, rule.charge);
    text("→");
    if (rule.action == MembraneAction::Dissolve) {
      side(rule, &Exchange::gives);
    } else {
      text("[");
      side(rule, &Exchange::gives);
      close(rule.label, rule.new_charge);
    }
    if (rule.action == MembraneAction::Divide) membrane(rule.sibling, rule.label, rule.sibling_charge);
    objects(rule.outside.gives);
    if (terms_.back().base == "→") text("λ");
  }

  const Model& model_;
  std::vector<Term> terms_;
};

}  // namespace

Multiset in_reading_order(const Model& model, Multiset objects) {
  std::ranges::sort(objects, [&](const Item& a, const Item& b) {
    const std::string &first = model.alphabet[a.symbol], &second = model.alphabet[b.symbol];
    if (const int order = first.compare(0, first.find('{'), second, 0, second.find('{'))) return order < 0;
    return strverscmp(first.c_str(), second.c_str()) < 0;
  });
  return objects;
}

std::string to_text(const Model& model, const Multiset& objects, std::size_t max_count) {
  std::string text;
  for (const Item& item : in_reading_order(model, objects)) {
    if (!text.empty()) text += ", ";
    if (max_count-- == 0) return text + "...";
    text += model.alphabet[item.symbol];
    if (item.count > 1) text.append("*").append(std::to_string(item.count));
  }
  return objects.empty() ? "#" : text;
}

const char* to_text(Charge charge) { return charge == Charge::Neutral ? "0" : charge == Charge::Positive ? "+" : "-"; }

Term typeset(const Model& model, const Item& item) {
  const std::string& name = model.alphabet[item.symbol];
  Term term{name, "", item.count > 1 ? std::to_string(item.count) : ""};
  if (name.ends_with('}')) {
    const std::size_t brace = name.find('{');
    term.base = name.substr(0, brace);
    term.subscript = name.substr(brace + 1, name.size() - brace - 2);
  }
  return term;
}

Term closing_bracket(const Model& model, Label label, Charge charge) {
  const bool charged = model.kind == ModelKind::ActiveMembranes || charge != Charge::Neutral;
  return {"]", model.labels[label], !charged ? "" : charge == Charge::Negative ? "−" : to_text(charge)};
}

std::vector<Term> typeset(const Model& model, const Rule& rule) { return RuleWriter(model).write(rule); }

}  // namespace rotor::membrane
