#pragma once

#include "sim/improve/genetics/grammar.hpp"
#include "sim/improve/genetics/switches.hpp"

namespace rotor::improve {

// As it is made, this is v4.
struct Genome {
  Switches switches = starting_switches();
  std::vector<Patch> patches;

  std::vector<Edit> edits() const { return Grammar::of_subject().edits(patches); }
  std::string body() const { return edited(Grammar::of_subject().source(), edits()); }
  KernelSource source(cardiac::Precision precision) const {
    KernelSource source = source_of(switches, body(), precision);
    source.known_safe = patches.empty();
    return source;
  }
  bool operator==(const Genome&) const = default;
};

inline std::vector<KernelSource> sources_of(std::span<const Genome> genomes, cardiac::Precision precision) {
  std::vector<KernelSource> sources;
  for (const Genome& genome : genomes) sources.push_back(genome.source(precision));
  return sources;
}

}  // namespace rotor::improve
