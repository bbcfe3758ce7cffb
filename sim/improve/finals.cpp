#include "sim/improve/finals.hpp"

#include <algorithm>
#include <functional>

namespace rotor::improve {
namespace {

int count_changes(const Genome& genome, const Subject& subject) {
  const auto moved = std::ranges::count_if(
      subject.switches, [&](const Switch& each) { return genome.switches.at(each.name) != each.start; });
  return static_cast<int>(moved + std::ssize(genome.patches));
}

// Each takes one change out of a genome.
std::vector<std::function<void(Genome&)>> simplifications_of(const Genome& genome, const Subject& subject) {
  std::vector<std::function<void(Genome&)>> all;
  all.reserve(genome.patches.size() + subject.switches.size());
  for (const Patch& patch : genome.patches) {
    all.emplace_back([patch](Genome& simpler) { simpler.patches.erase(std::ranges::find(simpler.patches, patch)); });
  }
  for (const Switch& each : subject.switches) {
    if (genome.switches.at(each.name) == each.start) continue;
    all.emplace_back([&each](Genome& simpler) { simpler.switches[each.name] = each.start; });
  }
  return all;
}

std::vector<Genome> fastest_first(std::span<const Genome> genomes, const Subject& subject,
                                  FitnessEvaluator& evaluator) {
  const Evaluation evaluation = evaluator.evaluate(subject.sources(genomes), Effort::careful);
  std::multimap<double, Genome, std::greater<>> by_rate;
  for (std::size_t i = 0; i < genomes.size(); ++i) {
    if (evaluation.results[i].verdict.right()) by_rate.emplace(evaluation.results[i].rate, genomes[i]);
  }
  std::vector<Genome> sorted;
  sorted.reserve(by_rate.size());
  for (const auto& [rate, genome] : by_rate) sorted.push_back(genome);
  return sorted;
}

}  // namespace

Genome minimise(const Genome& genome, const Subject& subject, FitnessEvaluator& evaluator) {
  Genome kept = genome;
  for (const auto& simplify : simplifications_of(genome, subject)) {
    Genome simpler = kept;
    simplify(simpler);
    if (!subject.admits(simpler.switches)) continue;
    // Always against the original, or many small losses would add up.
    const std::vector<Fitness> results =
        evaluator.evaluate(subject.sources(std::array{genome, simpler}), Effort::careful).results;
    if (results[1].verdict.right() && results[1].rate >= subject.speed_to_keep * results[0].rate) kept = simpler;
  }
  return kept;
}

std::optional<Winner> choose_winner(std::vector<Genome> finalists, const Subject& subject, FitnessEvaluator& evaluator,
                                    std::vector<std::string>& rejections) {
  finalists = fastest_first(finalists, subject, evaluator);
  for (std::size_t i = 0, count = finalists.size(); i < count; ++i) {
    if (!finalists[i].patches.empty()) finalists.push_back({finalists[i].switches});
  }
  for (const Genome& finalist : finalists) {
    const Genome genome = minimise(finalist, subject, evaluator);
    Verdict verdict = evaluator.validate(subject.source(genome));
    if (verdict.right()) {
      const Evaluation last =
          evaluator.evaluate(subject.sources(std::array{genome, Genome{genome.switches}}), Effort::careful);
      verdict = last.results[0].verdict;
      if (verdict.right()) {
        return Winner{{genome.switches, subject.edits(genome), last.results[0].rate},
                      last.v4,
                      last.v5,
                      count_changes(finalist, subject) - count_changes(genome, subject),
                      last.results[1].rate};
      }
    }
    rejections.push_back(verdict.detail);
  }
  return std::nullopt;
}

}  // namespace rotor::improve
