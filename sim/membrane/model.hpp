#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

namespace rotor::membrane {

using Symbol = std::uint32_t;
using Label = std::uint32_t;
using Count = std::uint64_t;
using RuleId = std::uint32_t;

// Stands for no symbol, label, rule or membrane.
constexpr std::uint32_t none = UINT32_MAX;

// A step that cannot be taken for want of memory or of bits in a count. The engine stays at its last whole step.
struct LimitReached : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// sum + count * times, or LimitReached.
Count add_product(Count sum, Count count, Count times = 1);

struct Item {
  Symbol symbol = 0;
  Count count = 0;
  auto operator<=>(const Item&) const = default;
};

// Sorted by symbol, with no repeats and no zero counts.
using Multiset = std::vector<Item>;

Multiset normalised(std::vector<Item> items);
Count count_of(const Multiset& objects, Symbol symbol);
// A double, because the sum of many counts may not fit one.
double size_of(const Multiset& objects);

// Names numbered in order of first use.
class Names {
 public:
  std::uint32_t intern(const std::string& name);
  // `none` for a name never interned.
  std::uint32_t find(const std::string& name) const;
  const std::string& operator[](std::uint32_t id) const { return names_[id]; }
  std::size_t size() const { return names_.size(); }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::uint32_t> ids_;
};

enum class Charge : std::uint8_t { Neutral, Positive, Negative };
constexpr int charge_kinds = 3;

struct Membrane {
  Label label = 0;
  Charge charge = Charge::Neutral;
  std::uint32_t parent = none;  // `none` for the skin and for tissue cells
  Multiset objects;
  bool operator==(const Membrane&) const = default;
};

// What a rule takes from one region and gives to it.
struct Exchange {
  Multiset takes;
  Multiset gives;
  auto operator<=>(const Exchange&) const = default;
};

// A child of the rule's membrane or, in a tissue, another cell.
struct Partner {
  Label label = 0;
  Exchange exchange;
  auto operator<=>(const Partner&) const = default;
};

enum class MembraneAction : std::uint8_t { Keep, Dissolve, Divide };

// One shape for the rules of every model. Its subject is a membrane with this label and charge.
struct Rule {
  Label label = 0;
  Charge charge = Charge::Neutral;
  Charge new_charge = Charge::Neutral;
  Charge sibling_charge = Charge::Neutral;
  MembraneAction action = MembraneAction::Keep;
  bool exclusive = false;  // a membrane is the subject of one such application a step at most
  std::optional<std::int64_t> priority;
  Exchange inside;
  Exchange outside;  // the parent, or the environment
  Multiset sibling;  // what the second daughter gets in place of inside.gives
  std::vector<Partner> partners;
  auto operator<=>(const Rule&) const = default;
};

enum class ModelKind { ActiveMembranes, MinimalCooperation, Transition, Tissue };

struct Model {
  ModelKind kind = ModelKind::ActiveMembranes;
  Names alphabet;
  Names labels;
  std::vector<Rule> rules;          // in source order
  std::vector<Membrane> membranes;  // each after its parent
  Label environment_label = none;   // tissues only, as is the next
  Multiset unbounded;               // objects of which the environment never runs out
  std::vector<std::string> warnings;
  std::vector<unsigned> rule_offsets;  // by rule: where its statement begins in the source

  // The other side of a tissue's communication rule.
  Label partner_of(const Rule& rule) const {
    return rule.partners.empty() ? environment_label : rule.partners[0].label;
  }
  bool is_tissue() const { return kind == ModelKind::Tissue; }
};

}  // namespace rotor::membrane
