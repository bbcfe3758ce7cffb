#pragma once

#include <map>

#include "sim/membrane/limits.hpp"
#include "sim/membrane/plingua/builder.hpp"
#include "sim/membrane/plingua/warnings.hpp"
#include "sim/membrane/population/system_builder.hpp"

namespace rotor::membrane::plingua {

// Finds the environments in a probabilistic model's @mu, and copies each rule to those that it is meant for.
class PopulationBuilder final : public Builder {
 public:
  PopulationBuilder(const Source& source, std::vector<std::string>& warnings)
      : source_(source), warnings_(source, warnings) {}

  Symbol symbol(const std::string& name) override;
  Label label(const std::string& name) override;
  void set_structure(const Brackets& tree, unsigned offset) override;
  void add_children(Label parent, const Brackets& tree) override;
  void set_objects(Label label, Label environment, const Multiset& objects, bool adds, unsigned offset) override;
  void expect_rules(double count) const override;
  void add_rule(WrittenRule written, unsigned offset) override;
  std::size_t rules() const override { return rules_.size(); }

  population::System finish(unsigned main_offset);

 private:
  struct Node {
    Membrane membrane;
    Label environment = none;  // as written on it
    std::uint32_t region = none;
  };
  struct Declared {
    Label label, environment;
    Multiset objects;
    bool adds;
    unsigned offset;
  };
  struct Written {
    WrittenRule rule;
    unsigned offset;
  };

  void add_node(const Brackets& tree, std::uint32_t parent);
  void count_objects(const Brackets& brackets);
  std::uint32_t environment_region(Label environment);
  void make_regions();
  std::vector<std::uint32_t> regions_labelled(Label label, Label environment) const;
  void fill_regions();
  void place_rule(const WrittenRule& rule);
  void place_migration(const WrittenRule& rule);

  const Source& source_;
  Warnings warnings_;
  unsigned current_offset_ = 0;
  Names alphabet_, labels_;
  std::vector<Node> nodes_;
  std::multimap<Label, std::uint32_t> labelled_nodes_;
  std::vector<Declared> declared_;
  std::vector<Written> rules_;
  std::size_t objects_ = 0;
  std::size_t max_written_ = limits::rules();

  population::SystemBuilder builder_;
  std::map<std::pair<Label, Label>, std::uint32_t> regions_;  // by label and environment
  std::vector<std::uint32_t> parents_;                        // by region; `none` for an environment
};

}  // namespace rotor::membrane::plingua
