#include "sim/membrane/plingua/population_builder.hpp"

#include <algorithm>

#include "sim/membrane/limits.hpp"
#include "sim/membrane/plingua/value.hpp"

namespace rotor::membrane::plingua {
namespace {

using Placed = population::SystemBuilder::Placed;

// 1 - 0.9 - 0.1 is not quite 0.
constexpr double rounding_error = 1e-14;

void place(std::uint32_t region, const Multiset& objects, std::vector<Placed>& list) {
  for (const Item& item : objects) list.push_back({region, item.symbol, item.count});
}

}  // namespace

Symbol PopulationBuilder::symbol(const std::string& name) {
  const Symbol symbol = alphabet_.intern(name);
  stay_within(alphabet_.size(), population::max_rules, "different objects");
  return symbol;
}

Label PopulationBuilder::label(const std::string& name) {
  const Label label = labels_.intern(name);
  stay_within(labels_.size(), limits::names, "labels");
  return label;
}

void PopulationBuilder::count_objects(const Brackets& brackets) {
  if (brackets.dissolves) fail("membranes of a probabilistic model do not dissolve");
  objects_ += 1 + brackets.objects.size();
  stay_within(objects_, population::max_items, "objects in rules and initial multisets");
  for (const Brackets& child : brackets.children) count_objects(child);
}

void PopulationBuilder::add_node(const Brackets& tree, std::uint32_t parent) {
  const auto index = static_cast<std::uint32_t>(nodes_.size());
  stay_within(index + 1, limits::initial_membranes, "initial membranes");
  nodes_.push_back({{tree.label, tree.charge, parent, tree.objects}, tree.environment});
  labelled_nodes_.emplace(tree.label, index);
  for (const Brackets& child : tree.children) add_node(child, index);
}

void PopulationBuilder::set_structure(const Brackets& tree, unsigned offset) {
  count_objects(tree);
  nodes_.clear();
  labelled_nodes_.clear();
  current_offset_ = offset;
  add_node(tree, none);
}

void PopulationBuilder::add_children(Label parent, const Brackets& tree) {
  std::vector<std::uint32_t> parents;
  for (auto [at, end] = labelled_nodes_.equal_range(parent); at != end; ++at) parents.push_back(at->second);
  if (parents.empty()) fail("no membrane is labelled {} yet", labels_[parent]);
  for (const std::uint32_t index : parents) {
    count_objects(tree);
    add_node(tree, index);
  }
}

void PopulationBuilder::set_objects(Label label, Label environment, const Multiset& objects, bool adds,
                                    unsigned offset) {
  count_objects({.objects = objects});
  declared_.push_back({label, environment, objects, adds, offset});
}

void PopulationBuilder::expect_rules(double count) const {
  stay_within(static_cast<double>(rules_.size()) + count, std::min(population::max_rules, max_written_), "rules");
}

void PopulationBuilder::add_rule(WrittenRule written, unsigned offset) {
  expect_rules(1);
  if (written.priority || written.two_way || written.right.size() != 1)
    fail("a probabilistic rule is u [v]'h --> u2 [v2]'h :: p, or a migration [[x]'e --> [y]'f]'g :: p");
  const Brackets &left = written.left, &right = written.right[0];
  if ((right.label != none && right.label != left.label) ||
      (right.environment != none && right.environment != left.environment)) {
    fail("a rule cannot change a membrane's label");
  }
  const double probability = *written.parameter;
  if (probability < -rounding_error || probability > 1 + rounding_error)
    fail("a probability must be from 0 to 1, not {:g}", probability);
  if (probability < rounding_error) return;
  objects_ += written.left_outside.size() + written.right_outside.size();
  count_objects(left);
  count_objects(right);
  rules_.push_back({std::move(written), offset});
}

std::uint32_t PopulationBuilder::environment_region(Label environment) {
  const auto [entry, added] = regions_.try_emplace({environment, environment}, parents_.size());
  if (added) {
    builder_.add_environment(labels_[environment]);
    parents_.push_back(none);
  }
  return entry->second;
}

// The outer membrane only holds the environments. Without any, all of @mu is the skeleton of a single one.
void PopulationBuilder::make_regions() {
  if (std::ranges::all_of(nodes_, [](const Node& node) { return node.environment == none; }))
    nodes_[0].environment = label("(environment)");
  for (Node& node : nodes_) {
    const Membrane& membrane = node.membrane;
    const Node* const parent = membrane.parent == none ? nullptr : &nodes_[membrane.parent];
    const bool is_outermost = parent == nullptr || parent->region == none;
    if (parent == nullptr && node.environment == none) continue;
    if (is_outermost && node.environment == none) {
      fail("membrane {} is in no environment; an environment is written as [...]'101,101", labels_[membrane.label]);
    }
    if (!is_outermost) node.environment = parent->environment;
    const std::uint32_t around = is_outermost ? environment_region(node.environment) : parent->region;
    if (is_outermost && membrane.label == node.environment) {
      node.region = around;
      continue;
    }
    node.region = builder_.add_membrane(labels_[membrane.label], around, membrane.charge);
    parents_.push_back(around);
    if (!regions_.try_emplace({membrane.label, node.environment}, node.region).second)
      fail("environment {} has two membranes labelled {}", labels_[node.environment], labels_[membrane.label]);
  }
}

std::vector<std::uint32_t> PopulationBuilder::regions_labelled(Label label, Label environment) const {
  source_.throw_if_cancelled();
  std::vector<std::uint32_t> found;
  const auto end = regions_.upper_bound({label, environment});
  for (auto at = regions_.lower_bound({label, environment == none ? 0 : environment}); at != end; ++at)
    found.push_back(at->second);
  return found;
}

void PopulationBuilder::fill_regions() {
  std::vector<std::vector<Item>> items(parents_.size());
  for (const Declared& declared : declared_) {
    current_offset_ = declared.offset;
    const std::vector<std::uint32_t> regions = regions_labelled(declared.label, declared.environment);
    if (regions.empty()) {
      warnings_.add(declared.offset, "no membrane is labelled {} there, so these objects go nowhere",
                    labels_[declared.label]);
    }
    for (const std::uint32_t region : regions) {
      count_objects({.objects = declared.objects});
      if (!declared.adds) items[region].clear();
      items[region].insert(items[region].end(), declared.objects.begin(), declared.objects.end());
    }
  }
  for (const Node& node : nodes_) {
    if (node.region == none) continue;
    std::vector<Item>& all = items[node.region];
    all.insert(all.end(), node.membrane.objects.begin(), node.membrane.objects.end());
  }
  for (std::uint32_t region = 0; region < items.size(); ++region) builder_.fill(region, normalised(items[region]));
}

void PopulationBuilder::place_rule(const WrittenRule& rule) {
  const Brackets &left = rule.left, &right = rule.right[0];
  if (!left.children.empty() || !right.children.empty()) return place_migration(rule);
  const std::vector<std::uint32_t> regions = regions_labelled(left.label, left.environment);
  if (regions.empty())
    warnings_.add(current_offset_, "no membrane is labelled {} there, so this rule never applies", labels_[left.label]);
  if (left.objects.empty() && rule.left_outside.empty())
    return warnings_.add(current_offset_, "this rule takes no object, so it is left out");
  for (const std::uint32_t region : regions) {
    if (parents_[region] == none && (!rule.left_outside.empty() || !rule.right_outside.empty()))
      fail("nothing lies outside an environment");
    std::vector<Placed> takes, gives;
    place(parents_[region], rule.left_outside, takes);
    place(region, left.objects, takes);
    place(parents_[region], rule.right_outside, gives);
    place(region, right.objects, gives);
    builder_.add_rule({region, left.charge, right.charge, takes, gives, *rule.parameter, current_offset_});
  }
}

void PopulationBuilder::place_migration(const WrittenRule& rule) {
  constexpr const char* form = "only a migration shows inner membranes, as in [[x]'101 --> [y]'102]'g";
  const auto side = [&](const Brackets& outer) {
    if (outer.charge != Charge::Neutral || !outer.objects.empty()) fail("{}", form);
    std::vector<Placed> placed;
    for (const Brackets& inner : outer.children) {
      if (inner.charge != Charge::Neutral || !inner.children.empty()) fail("{}", form);
      const auto found = regions_.find({inner.label, inner.label});
      if (found == regions_.end()) fail("no environment is labelled {}; {}", labels_[inner.label], form);
      place(found->second, inner.objects, placed);
    }
    return placed;
  };
  if (!rule.left_outside.empty() || !rule.right_outside.empty()) fail("{}", form);
  const std::vector<Placed> takes = side(rule.left);
  if (takes.empty() || takes.front().region != takes.back().region) fail("a migration starts in one environment");
  builder_.add_rule({takes[0].region, Charge::Neutral, Charge::Neutral, takes, side(rule.right[0]), *rule.parameter,
                     current_offset_});
}

population::System PopulationBuilder::finish(unsigned main_offset) {
  if (nodes_.empty()) source_.refuse_at(main_offset, "main never sets the membrane structure with @mu");
  try {
    make_regions();
    fill_regions();
    for (const Written& written : rules_) {
      current_offset_ = written.offset;
      place_rule(written.rule);
    }
  } catch (const std::runtime_error& error) {
    source_.refuse_at(current_offset_, error.what());
  }
  population::System system = builder_.finish([&](unsigned offset, double sum) {
    warnings_.add(offset, "the probabilities of the rules with this left side add up to {:.4g}, not 1", sum);
  });
  system.alphabet = std::move(alphabet_);
  system.written_rules = rules_.size();
  return system;
}

}  // namespace rotor::membrane::plingua
