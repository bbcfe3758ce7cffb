#include <algorithm>
#include <bit>

#include "sim/membrane/family.hpp"
#include "sim/membrane/notation.hpp"

namespace rotor::membrane {
namespace {

// Appends the membranes under a window that have reached the goal, looking closer only where the map shows one.
void search_window(const MapReader& map, std::uint32_t goal, const MapWindow& window, std::size_t max_count,
                   std::vector<std::uint32_t>& found) {
  const std::vector<MapValue> values = map(window);
  std::vector<std::uint32_t> places;
  for (int pixel = 0; pixel < std::ssize(values); ++pixel) {
    if (values[pixel] <= goal) continue;
    places.push_back(map_index(window.x + pixel % window.width, window.y + pixel / window.width));
  }
  std::ranges::sort(places);
  for (const std::uint32_t place : places) {
    if (found.size() == max_count) return;
    if (window.level == 0) {
      found.push_back(place);
      continue;
    }
    const MapPoint corner = map_point(place << 2 * window.level);
    const int side = 1 << window.level;
    search_window(map, goal, {MapQuantity::Progress, 0, corner.x, corner.y, side, side}, max_count, found);
  }
}

}  // namespace

std::vector<std::uint32_t> find_on_map(const MapReader& map, std::uint64_t count, std::uint32_t goal,
                                       std::size_t max_count) {
  const int level = static_cast<int>(std::bit_width(count - 1)) / 4;
  const MapPoint size = map_size(count);
  std::vector<std::uint32_t> found;
  search_window(map, goal, {MapQuantity::Progress, level, 0, 0, size.x >> level, size.y >> level}, max_count, found);
  return found;
}

std::vector<std::size_t> find_solutions(const Problem& problem, const Engine& engine, std::size_t max_count) {
  const auto map = [&](const MapWindow& window) { return engine.map(window); };
  std::vector<std::size_t> found;
  for (const std::uint32_t place : find_on_map(map, engine.membranes() - 1, problem.progress.goal, max_count))
    found.push_back(place + std::size_t{1});
  return found;
}

int divisions_so_far(const Engine& engine) { return static_cast<int>(std::bit_width(engine.membranes() - 1)) - 1; }

Answer read_answer(const Problem& problem, const Engine& engine) {
  if (problem.family != nullptr) return problem.family->answer(problem, engine);
  const Multiset environment = engine.environment();
  return {.headline = "Halted",
          .detail = environment.empty() ? "nothing reached the environment"
                                        : "the environment holds " + to_text(problem.model, environment, 12)};
}

Candidate candidate_of(const Problem& problem, const Engine& engine, std::size_t index) {
  return index == 0 || problem.family == nullptr ? Candidate() : problem.family->candidate(problem, engine, index);
}

}  // namespace rotor::membrane
