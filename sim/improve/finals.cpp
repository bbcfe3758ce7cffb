#include "sim/improve/finals.hpp"

#include <algorithm>
#include <functional>

namespace rotor::improve {
namespace {

constexpr double speed_to_keep = 0.99;

int count_changes(const Genome& genome) {
  const auto moved = std::ranges::count_if(
      switch_table(), [&](const Switch& each) { return genome.switches.at(each.name) != each.start; });
  return static_cast<int>(moved + std::ssize(genome.patches));
}

// Each takes one change out of a genome.
std::vector<std::function<void(Genome&)>> simplifications_of(const Genome& genome) {
  std::vector<std::function<void(Genome&)>> all;
  all.reserve(genome.patches.size() + switch_table().size());
  for (const Patch& patch : genome.patches) {
    all.emplace_back([patch](Genome& simpler) { simpler.patches.erase(std::ranges::find(simpler.patches, patch)); });
  }
  for (const Switch& each : switch_table()) {
    if (genome.switches.at(each.name) == each.start) continue;
    all.emplace_back([&each](Genome& simpler) { simpler.switches[each.name] = each.start; });
  }
  return all;
}

std::vector<Genome> fastest_first(std::span<const Genome> genomes, Judge& judge) {
  const Weighing weighing = judge.weigh(genomes, Care::careful);
  std::multimap<double, Genome, std::greater<>> by_rate;
  for (std::size_t i = 0; i < genomes.size(); ++i) {
    if (weighing.trials[i].finding.right()) by_rate.emplace(weighing.trials[i].rate, genomes[i]);
  }
  std::vector<Genome> sorted;
  sorted.reserve(by_rate.size());
  for (const auto& [rate, genome] : by_rate) sorted.push_back(genome);
  return sorted;
}

}  // namespace

Genome minimise(const Genome& genome, const Target& target, Judge& judge) {
  Genome kept = genome;
  for (const auto& simplify : simplifications_of(genome)) {
    Genome simpler = kept;
    simplify(simpler);
    if (!target.admits(simpler.switches)) continue;
    // Always against the original, or many small losses would add up.
    const std::vector<Trial> trials = judge.weigh(std::array{genome, simpler}, Care::careful).trials;
    if (trials[1].finding.right() && trials[1].rate >= speed_to_keep * trials[0].rate) kept = simpler;
  }
  return kept;
}

std::optional<Winner> choose_winner(std::vector<Genome> finalists, const Target& target, Judge& judge,
                                    std::vector<std::string>& rejections) {
  finalists = fastest_first(finalists, judge);
  for (std::size_t i = 0, count = finalists.size(); i < count; ++i) {
    if (!finalists[i].patches.empty()) finalists.push_back({finalists[i].switches});
  }
  for (const Genome& finalist : finalists) {
    const Genome genome = minimise(finalist, target, judge);
    Finding finding = judge.validate(genome);
    if (finding.right()) {
      const Weighing last = judge.weigh(std::array{genome, Genome{genome.switches}}, Care::careful);
      finding = last.trials[0].finding;
      if (finding.right()) {
        return Winner{{genome.switches, genome.edits(), last.trials[0].rate},
                      last.v4,
                      last.v5,
                      count_changes(finalist) - count_changes(genome),
                      last.trials[1].rate};
      }
    }
    rejections.push_back(finding.detail);
  }
  return std::nullopt;
}

}  // namespace rotor::improve
