#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "sim/membrane/model.hpp"

namespace rotor::membrane {

template <class... Vectors>
std::size_t bytes_of(const Vectors&... vectors) {
  return (... + (vectors.capacity() * sizeof(typename Vectors::value_type)));
}

// Region 0 is the environment and region i + 1 is membrane i.
struct Region {
  Label label = none;
  Charge charge = Charge::Neutral;
  bool has_children = false;
  std::uint32_t parent = 0;
  std::uint32_t origin = 0;  // its region one step ago
  std::size_t begin = 0;     // its entries
  std::size_t end = 0;
};

// Every multiset in one list of entries, a symbol and its count, with no entry for an absent object.
struct Configuration {
  static constexpr std::size_t absent = SIZE_MAX;

  std::vector<Region> regions;
  std::vector<Symbol> symbols;  // ascending within a region
  std::vector<Count> counts;
  double objects = 0;

  Configuration() = default;
  Configuration(std::span<const Membrane> membranes, const Multiset& environment);

  std::size_t find(std::uint32_t region, Symbol symbol) const {
    const Symbol *first = symbols.data() + regions[region].begin, *last = symbols.data() + regions[region].end;
    const Symbol* found = std::lower_bound(first, last, symbol);
    return found != last && *found == symbol ? found - symbols.data() : absent;
  }

  void resize(std::size_t region_count, std::size_t entries) {
    regions.resize(region_count);
    symbols.resize(entries);
    counts.resize(entries);
  }
  // Keeps its memory.
  void clear() {
    resize(0, 0);
    objects = 0;
  }

  Membrane read(std::uint32_t region) const;
  std::size_t bytes() const { return bytes_of(regions, symbols, counts); }
};

// Throws LimitReached if a step needs more than it may take.
void require_memory(std::size_t needed, std::size_t allowed);

}  // namespace rotor::membrane
