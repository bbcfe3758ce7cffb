#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "sim/membrane/population/system.hpp"

namespace rotor::membrane::population {

// Groups rules into blocks, and packs them for the engines. Throws InputError, which names no place.
class SystemBuilder {
 public:
  struct Placed {
    std::uint32_t region;
    Symbol symbol;
    Count copies;
  };
  struct PlacedRule {
    std::uint32_t region;
    Charge charge, new_charge;
    std::vector<Placed> takes, gives;
    double probability;
    unsigned offset;  // in the source
  };

  // Regions are numbered in the order of these two calls.
  void add_environment(const std::string& label);
  std::uint32_t add_membrane(const std::string& label, std::uint32_t parent, Charge charge);
  void fill(std::uint32_t region, const Multiset& objects);
  void add_rule(const PlacedRule& rule);

  // `report_sum` hears of each block whose probabilities do not add up to 1.
  System finish(const std::function<void(unsigned offset, double sum)>& report_sum);

 private:
  // Here an Item's symbol is a slot.
  struct LeftSide {
    std::uint32_t region;
    Charge charge;
    Multiset takes;
    auto operator<=>(const LeftSide&) const = default;
  };
  struct Outcome {
    double probability;
    Multiset gives;
    auto operator<=>(const Outcome&) const = default;
  };
  struct RightSides {
    Charge new_charge;
    unsigned offset;
    std::vector<Outcome> outcomes;
  };

  std::uint32_t slot_of(std::uint32_t region, Symbol symbol);
  Multiset in_slots(const std::vector<Placed>& objects);
  double pack_block(const LeftSide& left, RightSides& right);
  void weigh_reactants();

  System system_;
  std::unordered_map<std::uint64_t, std::uint32_t> slots_;
  std::map<LeftSide, RightSides> blocks_;
  std::size_t rules_ = 0, items_ = 0;
};

}  // namespace rotor::membrane::population
