#pragma once

#include <map>
#include <set>

#include "sim/membrane/limits.hpp"
#include "sim/membrane/plingua/builder.hpp"
#include "sim/membrane/source.hpp"

namespace rotor::membrane::plingua {

class ModelBuilder final : public Builder {
 public:
  ModelBuilder(const Source& source, ModelKind kind);

  Symbol symbol(const std::string& name) override;
  Label label(const std::string& name) override;

  void set_structure(const Brackets& tree, unsigned offset) override;
  void add_children(Label parent, const Brackets& tree) override;
  void set_objects(Label label, Label environment, const Multiset& objects, bool adds, unsigned offset) override;
  void expect_rules(double count) const override;
  void add_rule(WrittenRule written, unsigned offset) override;
  std::size_t rules() const override { return model_.rules.size(); }

  Model finish(unsigned main_offset);

 private:
  struct Declared {
    unsigned offset = 0;
    std::vector<Item> items;
  };
  struct RuleOrder {
    const std::vector<Rule>* rules;
    bool operator()(RuleId a, RuleId b) const { return (*rules)[a] < (*rules)[b]; }
  };

  void add_membrane(const Brackets& tree, std::uint32_t parent);
  void count_objects(std::size_t count);
  void fill_membranes();
  void open_tissue();

  const Source& source_;
  Model model_;
  unsigned current_offset_ = 0;
  unsigned structure_offset_ = 0;
  std::vector<int> depths_;
  std::multimap<Label, std::uint32_t> labelled_;
  std::map<Label, Declared> declared_;
  std::vector<unsigned> rule_offsets_;
  std::set<RuleId, RuleOrder> distinct_rules_{RuleOrder{&model_.rules}};
  std::size_t max_rules_ = limits::rules();
  std::size_t written_objects_ = 0;
  std::size_t written_rules_ = 0;
  unsigned first_repeat_offset_ = 0;
};

}  // namespace rotor::membrane::plingua
