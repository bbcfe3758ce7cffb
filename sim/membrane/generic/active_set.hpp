#pragma once

#include <unordered_map>

#include "sim/membrane/generic/configuration.hpp"
#include "sim/membrane/generic/rule_index.hpp"

namespace rotor::membrane {

// In a large system where little happens, the few regions that the next step can touch. The step runs on a copy of
// those alone, so it costs nothing for the rest.
class ActiveSet {
 public:
  ActiveSet(const Model& model, const RuleIndex& index) : model_(model), index_(index) {}

  // After the whole configuration has been written anew.
  void rebuild(const Configuration& whole);
  // The regions that the next step needs, with their ancestors, in order. Empty if it should take them all.
  std::vector<std::uint32_t> regions(const Configuration& whole) const;
  // Puts back what a step without division or dissolution has made of those regions.
  void write_back(const Configuration& part, std::span<const std::uint32_t> regions, Configuration& whole);

 private:
  bool is_active(const Configuration& whole, std::uint32_t region) const;
  // Visits, until it returns false, the rules that the region's objects might set off.
  template <class Visit>
  bool for_each_rule(const Configuration& whole, std::uint32_t region, const Visit& visit) const;

  const Model& model_;
  const RuleIndex& index_;
  std::vector<std::vector<RuleId>> neighbour_rules_;  // by symbol: those of a parent or child that are listed under it
  std::unordered_map<Label, std::vector<std::uint32_t>> labelled_;
  std::vector<std::uint32_t> active_;
  std::size_t max_entries_ =
      0;  // past this, a whole step drops the entries that are out of use; 0 while most are active
};

Configuration extract(const Configuration& whole, std::span<const std::uint32_t> regions);

}  // namespace rotor::membrane
