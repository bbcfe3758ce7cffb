#pragma once

#include <map>
#include <set>

#include "sim/membrane/plingua/rule_forms.hpp"
#include "sim/membrane/source.hpp"

namespace rotor::membrane::plingua {

// Collects what a running file declares, within the limits. Every method but `finish` throws EvaluationError.
class ModelBuilder {
 public:
  ModelBuilder(const Source& source, ModelKind kind);
  ModelBuilder(const ModelBuilder&) = delete;
  ModelBuilder& operator=(const ModelBuilder&) = delete;

  Symbol symbol(const std::string& name);
  Label label(const std::string& name);

  void set_structure(const Brackets& tree, unsigned offset);
  void add_children(Label parent, const Brackets& tree);
  void set_objects(Label label, const Multiset& objects, bool adds, unsigned offset);
  void expect_rules(double count) const;
  void add_rule(WrittenRule written, unsigned offset);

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
  std::size_t written_objects_ = 0;
  std::size_t written_rules_ = 0;
  unsigned first_repeat_offset_ = 0;
};

}  // namespace rotor::membrane::plingua
