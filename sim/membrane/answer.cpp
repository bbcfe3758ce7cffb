#include "sim/membrane/answer.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "sim/membrane/notation.hpp"

namespace rotor::membrane {
namespace {

// Appends the places under a window that have reached the goal, looking closer only where the map shows one.
void find_winners(const Engine& engine, std::uint32_t goal, const MapWindow& window, std::size_t most,
                  std::vector<std::uint32_t>& winners) {
  const std::vector<Shade> shades = engine.map(window);
  std::vector<std::uint32_t> places;
  for (int pixel = 0; pixel < std::ssize(shades); ++pixel) {
    if (shades[pixel] <= goal) continue;
    places.push_back(map_index(window.x + pixel % window.width, window.y + pixel / window.width));
  }
  std::ranges::sort(places);
  for (const std::uint32_t place : places) {
    if (winners.size() == most) return;
    if (window.level == 0) {
      winners.push_back(place);
      continue;
    }
    const MapPoint corner = map_point(place << 2 * window.level);
    const int side = 1 << window.level;
    find_winners(engine, goal, {Shading::Progress, 0, corner.x, corner.y, side, side}, most, winners);
  }
}

std::vector<std::uint32_t> winners(const Problem& problem, const Engine& engine, std::size_t most) {
  const int level = problem.divisions / 4;
  const MapPoint size = map_size(engine.membranes() - 1);
  std::vector<std::uint32_t> found;
  find_winners(engine, problem.progress.goal, {Shading::Progress, level, 0, 0, size.x >> level, size.y >> level}, most,
               found);
  return found;
}

int divisions_so_far(const Engine& engine) { return static_cast<int>(std::bit_width(engine.membranes() - 1)) - 1; }

// A tissue cell holds its assignment as objects. An active membrane has only its ancestry, which its number spells.
std::vector<int> assignment_of(const Problem& problem, const Engine& engine, std::size_t index) {
  std::vector<int> assignment;
  if (problem.family == Family::ActiveSat) {
    for (int v = 1; v <= divisions_so_far(engine); ++v)
      assignment.push_back(((index - 1) >> (v - 1) & 1) != 0 ? -v : v);
    return assignment;
  }
  for (const Item& item : engine.membrane(index).objects) {
    const std::string& name = problem.model.alphabet[item.symbol];
    if (name[0] == 'T' || name[0] == 'F') assignment.push_back(std::stoi(name.substr(2)) * (name[0] == 'T' ? 1 : -1));
  }
  std::ranges::sort(assignment, {}, [](int literal) { return std::abs(literal); });
  return assignment;
}

std::string in_words(const Formula& formula, const std::vector<int>& assignment) {
  std::vector<std::string> parts;
  for (const int sign : {1, -1}) {
    std::vector<std::string> names;
    for (const int literal : assignment) {
      if (literal * sign > 0) names.push_back(formula.name_of(std::abs(literal)));
    }
    if (!names.empty()) parts.push_back(fmt::format("{} {}", fmt::join(names, ", "), sign > 0 ? "true" : "false"));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::pair<std::uint64_t, std::uint64_t> pair_at(const Problem& problem, std::uint64_t place) {
  const int x_bits = FactorPlan(problem.number).x_bits;
  return {place % (std::uint64_t{1} << x_bits), place >> x_bits};
}

Answer sat_answer(const Problem& problem, const Engine& engine) {
  if (count_of(engine.environment(), problem.model.alphabet.find("yes")) == 0) {
    return {.satisfiable = false,
            .headline = "Not satisfiable",
            .detail = fmt::format("each of the {} assignments leaves a clause false", engine.membranes() - 1)};
  }
  Answer answer{
      .satisfiable = true, .witness = winners(problem, engine, 1).at(0) + std::size_t{1}, .headline = "Satisfiable"};
  answer.assignment = assignment_of(problem, engine, *answer.witness);
  answer.detail = in_words(problem.formula, answer.assignment);
  return answer;
}

// The skin mixes the bits of all the pairs, so they are read from the membranes that sent them.
Answer factor_answer(const Problem& problem, const Engine& engine) {
  Answer answer;
  for (const std::uint32_t place : winners(problem, engine, SIZE_MAX)) {
    answer.factor_pairs.push_back(pair_at(problem, place));
    answer.witness = place + std::size_t{1};  // the last has the largest y, so the smallest x
  }
  if (answer.factor_pairs.empty()) {
    return {.headline = fmt::format("{} is prime", problem.number), .detail = "no membrane found a pair of factors"};
  }
  std::ranges::sort(answer.factor_pairs);
  std::vector<std::string> products;
  products.reserve(answer.factor_pairs.size());
  for (const auto& [x, y] : answer.factor_pairs) products.push_back(fmt::format("{} × {}", x, y));
  answer.headline = fmt::format("{} = {}", problem.number, products[0]);
  answer.detail = products.size() == 1 ? "the only pair of factors"
                                       : fmt::format("also {}", fmt::join(products.begin() + 1, products.end(), ", "));
  return answer;
}

}  // namespace

Answer read_answer(const Problem& problem, const Engine& engine) {
  if (problem.is_sat()) return sat_answer(problem, engine);
  if (problem.family == Family::Factorization) return factor_answer(problem, engine);
  const Multiset environment = engine.environment();
  return {.headline = "Halted",
          .detail = environment.empty() ? "nothing reached the environment"
                                        : "the environment holds " + spell(problem.model, environment, 12)};
}

Candidate candidate_of(const Problem& problem, const Engine& engine, std::size_t index) {
  if (index == 0 || problem.family == Family::None) return {};
  if (problem.is_sat()) {
    const std::vector<int> assignment = assignment_of(problem, engine, index);
    std::string brief(problem.divisions, '?');
    for (const int literal : assignment) brief[std::abs(literal) - 1] = literal > 0 ? 'T' : 'F';
    return {in_words(problem.formula, assignment), brief};
  }
  if (divisions_so_far(engine) < problem.divisions) return {};
  const auto [x, y] = pair_at(problem, index - 1);
  return {fmt::format("{} × {}", x, y), fmt::format("{}×{}", x, y)};
}

}  // namespace rotor::membrane
