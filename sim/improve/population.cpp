#include "sim/improve/population.hpp"

#include <algorithm>
#include <stdexcept>

namespace rotor::improve {
namespace {

constexpr int children_a_survivor = 3;
constexpr double share_of_crossovers = 0.4;

// A crossover tells most if both parents have something to give, and a mutation if it is a single one.
std::pair<bool, double> teaching_value(const Birth& birth) {
  const bool is_clear =
      birth.father ? birth.mother != *birth.father && !birth.mother.patches.empty() && !birth.father->patches.empty()
                   : birth.child.patches.size() == birth.mother.patches.size() + 1;
  return {is_clear, birth.rate};
}

}  // namespace

Population::Population(const Plan& plan, const Subject& subject)
    : plan_(plan),
      subject_(subject),
      breeder_(subject, plan.seed, plan.method != Method::switches),
      survivors_{{subject.original()}} {}

const Genome& Population::pick_parent() {
  const int one = breeder_.below(survivors_.size()), other = breeder_.below(survivors_.size());
  return survivors_[std::min(one, other)].genome;
}

Birth Population::breed() {
  // The first generation is drawn at random too: v4 is far from every peak, and single steps from it are slow.
  if (plan_.method == Method::random || tally_.total() == 0) return {subject_.original(), {}, breeder_.draw()};
  Birth birth{pick_parent()};
  if (breeder_.chance(share_of_crossovers)) birth.father = pick_parent();
  Genome& child = birth.child = birth.father ? breeder_.cross(birth.mother, *birth.father) : birth.mother;
  const auto is_a_survivor = [&] { return std::ranges::count(survivors_, child, &Member::genome) != 0; };
  while (is_a_survivor() || breeder_.chance(subject_.chance_of_another_mutation)) child = breeder_.mutate(child);
  return birth;
}

void Population::select(std::vector<Member> members) {
  // Of genomes with the same code the shortest stays, so patches that change nothing do not pile up.
  std::ranges::sort(members, {},
                    [](const Member& member) { return std::pair(-member.fitness.rate, member.genome.patches.size()); });
  const std::string first_failure = members.front().fitness.verdict.detail;
  survivors_.clear();
  for (Member& member : members) {
    const auto same_code = [&](const Member& survivor) { return survivor.fitness.code == member.fitness.code; };
    if (!member.fitness.verdict.right() || std::ranges::any_of(survivors_, same_code)) continue;
    survivors_.push_back(std::move(member));
    if (std::ssize(survivors_) > plan_.population / children_a_survivor) break;
  }
  if (survivors_.empty()) throw std::runtime_error("no kernel survived: " + first_failure);
}

Generation Population::advance(FitnessEvaluator& evaluator) {
  std::vector<Genome> genomes;
  genomes.reserve(survivors_.size() + plan_.population);
  for (const Member& survivor : survivors_) genomes.push_back(survivor.genome);
  std::vector<Birth> births;
  for (int i = 0; i < plan_.population; ++i) genomes.push_back(births.emplace_back(breed()).child);
  const Evaluation evaluation = evaluator.evaluate(subject_.sources(genomes), Effort::quick);

  Generation generation;
  std::vector<Member> members;
  for (std::size_t i = 0; i < genomes.size(); ++i) {
    const Fitness& fitness = evaluation.results[i];
    members.push_back({genomes[i], fitness});
    if (i < survivors_.size()) continue;
    tally_.count(fitness.verdict.outcome, fitness.repeat);
    if (fitness.verdict.right()) generation.rates.push_back(fitness.rate);
    Birth& birth = births[i - survivors_.size()];
    birth.verdict = fitness.verdict;
    birth.rate = fitness.rate;
    std::optional<Birth>& example = birth.father ? generation.crossover : generation.mutation;
    if (!example || teaching_value(birth) > teaching_value(*example)) example = birth;
  }
  select(std::move(members));
  const auto& [best, fitness] = survivors_.front();
  generation.tally = tally_;
  generation.best = {best.switches, subject_.edits(best), fitness.rate};
  return generation;
}

}  // namespace rotor::improve
