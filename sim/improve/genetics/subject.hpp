#pragma once

#include <functional>
#include <memory>

#include "sim/improve/genetics/genome.hpp"

namespace rotor::improve {

// What a search improves: a source, and the switches that go with it.
struct Subject {
  // v4 with its switches.
  Subject(const Target& target = {});

  std::shared_ptr<const Grammar> grammar;
  std::vector<Switch> switches;
  std::function<bool(const Switches&)> admits;
  // From an edited source.
  std::function<KernelSource(const Switches&, const std::string&)> complete;
  double share_of_patches = 0.25;  // among mutations
  double chance_of_another_mutation = 0.5;
  double speed_to_keep = 0.99;  // when a change is taken out of a winner

  Genome original() const;
  std::vector<Edit> edits(const Genome& genome) const { return grammar->edits(genome.patches); }
  KernelSource source(const Genome& genome) const;
  std::vector<KernelSource> sources(std::span<const Genome> genomes) const;
};

}  // namespace rotor::improve
