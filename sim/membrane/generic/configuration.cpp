#include "sim/membrane/generic/configuration.hpp"

namespace rotor::membrane {

Configuration::Configuration(std::span<const Membrane> membranes, const Multiset& environment) {
  const auto add = [&](Region region, const Multiset& contents) {
    region.begin = symbols.size();
    for (const Item& item : contents) {
      symbols.push_back(item.symbol);
      counts.push_back(item.count);
    }
    region.end = symbols.size();
    regions.push_back(region);
  };
  add({}, environment);
  for (const Membrane& membrane : membranes) {
    const std::uint32_t parent = membrane.parent == none ? 0 : membrane.parent + 1;
    add({.label = membrane.label, .charge = membrane.charge, .parent = parent}, membrane.objects);
    regions[parent].has_children = true;
    objects += size_of(membrane.objects);
  }
}

Membrane Configuration::read(std::uint32_t region) const {
  const Region& place = regions.at(region);
  Membrane membrane{place.label, place.charge, place.parent == 0 ? none : place.parent - 1};
  for (std::size_t entry = place.begin; entry < place.end; ++entry) {
    membrane.objects.push_back({symbols[entry], counts[entry]});
  }
  return membrane;
}

void require_memory(std::size_t needed, std::size_t allowed) {
  if (needed > allowed) throw LimitReached("the next step would outgrow the memory allowed");
}

}  // namespace rotor::membrane
