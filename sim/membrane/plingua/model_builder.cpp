#include "sim/membrane/plingua/model_builder.hpp"

#include <algorithm>
#include <utility>

#include "sim/membrane/limits.hpp"
#include "sim/membrane/plingua/unusable_rules.hpp"
#include "sim/membrane/plingua/value.hpp"

namespace rotor::membrane::plingua {

ModelBuilder::ModelBuilder(const Source& source, ModelKind kind) : source_(source) { model_.kind = kind; }

Symbol ModelBuilder::symbol(const std::string& name) {
  const Symbol symbol = model_.alphabet.intern(name);
  stay_within(model_.alphabet.size(), max_rules_, "different objects that fit in the free memory");
  return symbol;
}

Label ModelBuilder::label(const std::string& name) {
  const Label label = model_.labels.intern(name);
  stay_within(model_.labels.size(), limits::names, "labels");
  return label;
}

void ModelBuilder::count_objects(std::size_t count) {
  written_objects_ += count;
  stay_within(written_objects_, max_rules_ * limits::written_objects_per_rule,
              "objects in rules and initial multisets that fit in the free memory");
}

void ModelBuilder::add_membrane(const Brackets& tree, std::uint32_t parent) {
  const auto index = static_cast<std::uint32_t>(model_.membranes.size());
  const int depth = parent == none ? 1 : depths_[parent] + 1;
  stay_within(index + 1, limits::initial_membranes, "initial membranes");
  stay_within(depth, limits::nesting, "nested membranes");
  count_objects(tree.objects.size());
  if (model_.is_tissue() && depth > 2) fail("tissue cells cannot hold other cells");
  if (tree.dissolves) fail("@d belongs on the right of a rule");
  if (tree.charge != Charge::Neutral && (model_.is_tissue() || model_.kind == ModelKind::Transition)) {
    fail("this model has no charges");
  }
  model_.membranes.push_back({tree.label, tree.charge, parent, tree.objects});
  depths_.push_back(depth);
  labelled_.emplace(tree.label, index);
  for (const Brackets& child : tree.children) add_membrane(child, index);
}

void ModelBuilder::set_structure(const Brackets& tree, unsigned offset) {
  model_.membranes.clear();
  depths_.clear();
  labelled_.clear();
  structure_offset_ = offset;
  add_membrane(tree, none);
}

void ModelBuilder::add_children(Label parent, const Brackets& tree) {
  std::vector<std::uint32_t> parents;
  for (auto [at, end] = labelled_.equal_range(parent); at != end; ++at) parents.push_back(at->second);
  if (parents.empty()) fail("no membrane is labelled {} yet", model_.labels[parent]);
  for (const std::uint32_t index : parents) add_membrane(tree, index);
}

void ModelBuilder::set_objects(Label label, Label /*environment*/, const Multiset& objects, bool adds,
                               unsigned offset) {
  count_objects(objects.size());
  Declared& declared = declared_[label];
  if (!adds) declared.items.clear();
  declared.offset = offset;
  declared.items.insert(declared.items.end(), objects.begin(), objects.end());
}

void ModelBuilder::expect_rules(double count) const {
  stay_within(written_rules_ + count, max_rules_, "rules that fit in the free memory");
}

void ModelBuilder::add_rule(WrittenRule written, unsigned offset) {
  expect_rules(1);
  ++written_rules_;
  const Rule& rule = model_.rules.emplace_back(interpret(std::move(written), model_.kind));
  count_objects(rule.inside.takes.size() + rule.inside.gives.size() + rule.outside.takes.size() +
                rule.outside.gives.size());
  if (!model_.is_tissue()) {
    for (const auto& [label, exchange] : rule.partners)
      count_objects(1 + exchange.takes.size() + exchange.gives.size());
  }
  if (distinct_rules_.insert(model_.rules.size() - 1).second) {
    rule_offsets_.push_back(offset);
    return;
  }
  model_.rules.pop_back();
  if (first_repeat_offset_ == 0) first_repeat_offset_ = offset;
}

void ModelBuilder::fill_membranes() {
  bool warned = false;
  Multiset written;
  for (auto& [label, declared] : declared_) {
    current_offset_ = declared.offset;
    const Multiset added = normalised(std::move(declared.items));
    source_.throw_if_cancelled();
    written.insert(written.end(), added.begin(), added.end());
    count_objects(added.size() * (std::max<std::size_t>(labelled_.count(label), 1) - 1));
    for (auto [at, end] = labelled_.equal_range(label); at != end; ++at) {
      Multiset& objects = model_.membranes[at->second].objects;
      objects.insert(objects.end(), added.begin(), added.end());
      objects = normalised(std::move(objects));
    }
    if (labelled_.contains(label) || std::exchange(warned, true)) continue;
    model_.warnings.push_back(fmt::format("{}: no membrane is labelled {}, so these objects go nowhere",
                                          source_.place(declared.offset), model_.labels[label]));
  }
  warn_of_unusable_rules(model_, source_, rule_offsets_, written);
}

// The outer membrane of a tissue's @mu is its environment.
void ModelBuilder::open_tissue() {
  current_offset_ = structure_offset_;
  model_.environment_label = model_.membranes[0].label;
  if (model_.membranes.size() == 1) fail("a tissue needs a cell, as in @mu = [[]'1]'0");
  if (labelled_.count(model_.environment_label) > 1) fail("a cell cannot have the environment's label");
  model_.unbounded = std::move(model_.membranes[0].objects);
  model_.membranes.erase(model_.membranes.begin());
  for (Membrane& cell : model_.membranes) cell.parent = none;
  for (std::size_t i = 0; i < model_.rules.size(); ++i) {
    current_offset_ = rule_offsets_[i];
    resolve_environment(model_.rules[i], model_);
  }
}

Model ModelBuilder::finish(unsigned main_offset) {
  if (model_.membranes.empty()) source_.refuse_at(main_offset, "main never sets the membrane structure with @mu");
  if (const std::size_t repeats = written_rules_ - model_.rules.size()) {
    model_.warnings.push_back(
        fmt::format("{}: {} repeated rule(s) dropped", source_.place(first_repeat_offset_), repeats));
  }
  try {
    fill_membranes();
    if (model_.is_tissue()) open_tissue();
  } catch (const std::runtime_error& error) {
    source_.refuse_at(current_offset_, error.what());
  }
  model_.rule_offsets = std::move(rule_offsets_);
  return std::move(model_);
}

}  // namespace rotor::membrane::plingua
