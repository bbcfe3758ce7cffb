#pragma once

#include <string>
#include <vector>

#include "sim/membrane/model.hpp"

// Population dynamics P systems; docs/populations.md has their semantics.
namespace rotor::membrane::population {

constexpr std::size_t max_rules = 10'000'000;  // a rule counts once for each environment that has it
constexpr std::size_t max_items = 50'000'000;  // objects named by those rules

// An environment, or a membrane in one.
struct Region {
  std::string label;
  std::uint32_t environment = 0;
};

// An object in a region. Only those that a rule or an initial multiset names exist.
struct Slot {
  std::uint32_t region = 0;
  Symbol symbol = 0;
};

struct Reactant {
  std::uint32_t slot = 0;
  Count copies = 0;
  std::uint64_t weight = 0;  // 1 / copies, times a factor that is common to the slot
};

struct Product {
  std::uint32_t slot = 0;
  Count copies = 0;
};

struct Rule {
  double share = 1;  // its probability, given that no earlier rule of the block was chosen
  std::uint32_t first_product = 0, end_product = 0;
};

// The rules of one environment that have the same left side.
struct Block {
  std::uint32_t first_reactant = 0, end_reactant = 0;
  std::uint32_t first_rule = 0, end_rule = 0;
  std::uint32_t region = 0;
  Charge charge = Charge::Neutral, new_charge = Charge::Neutral;
};

// Every environment has its own regions, slots and blocks, so an engine need not know of environments.
struct System {
  Names alphabet;
  std::vector<std::string> environments;
  std::vector<Region> regions;
  std::vector<Charge> charges;  // of each region at the start
  std::vector<Slot> slots;
  std::vector<Count> counts;  // of each slot at the start

  // A block is listed under one of its slots, and looked at only while that holds objects. One entry more than slots.
  std::vector<std::uint32_t> first_block;
  std::vector<Block> blocks;
  std::vector<Reactant> reactants;
  std::vector<Rule> rules;
  std::vector<Product> products;

  std::size_t written_rules = 0;  // before they were copied to each environment
};

}  // namespace rotor::membrane::population
