#include "sim/improve/genetics/subject.hpp"

#include <algorithm>

namespace rotor::improve {

Subject::Subject(const Target& target)
    : grammar(std::shared_ptr<void>(), &Grammar::of_subject()),
      switches(switch_table().begin(), switch_table().end()),
      admits([target](const Switches& values) { return target.admits(values); }),
      complete([target](const Switches& values, const std::string& body) {
        return source_of(values, body, target.precision);
      }) {}

Genome Subject::original() const {
  Genome genome{Switches()};
  for (const Switch& each : switches) genome.switches[each.name] = each.start;
  return genome;
}

KernelSource Subject::source(const Genome& genome) const {
  KernelSource whole = complete(genome.switches, edited(grammar->source(), edits(genome)));
  whole.known_safe = genome.patches.empty();
  return whole;
}

std::vector<KernelSource> Subject::sources(std::span<const Genome> genomes) const {
  std::vector<KernelSource> all(genomes.size());
  std::ranges::transform(genomes, all.begin(), [&](const Genome& genome) { return source(genome); });
  return all;
}

}  // namespace rotor::improve
