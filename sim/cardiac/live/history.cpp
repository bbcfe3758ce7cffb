#include "sim/cardiac/live/history.hpp"

namespace rotor::cardiac {

std::size_t History::budget_at(Place place) {
  return std::min(place == Place::gpu ? gpu_budget : host_budget, free_memory(place) / 4);
}

void History::offer(const Simulation& simulation) {
  constexpr double least_spacing = 5;
  if (!moments_.empty()) {
    const auto room = std::clamp<std::size_t>(budget_ / simulation.tissue().state_bytes(), 1, most_moments);
    const double even_spacing = (simulation.time() - moments_.front().course.time) / static_cast<double>(room + 1);
    if (simulation.time() - moments_.back().course.time < std::max(least_spacing, even_spacing)) return;
  }
  keep(simulation);
}

void History::keep(const Simulation& simulation) {
  const Tissue& tissue = simulation.tissue();
  if (tissue.state_bytes() > budget_ || (!moments_.empty() && moments_.back().course.time >= simulation.time())) return;
  while (moments_.size() >= most_moments || bytes() + tissue.state_bytes() > budget_) drop_most_crowded();
  if (tissue.place() == Place::gpu && free_memory(Place::gpu) < 2 * tissue.state_bytes()) return;
  moments_.push_back(simulation.moment(tissue.place()));
}

void History::drop_most_crowded() {
  const auto gap_without = [this](std::size_t i) { return moments_[i + 1].course.time - moments_[i - 1].course.time; };
  std::size_t crowded = moments_.size() < 3 ? moments_.size() - 1 : 1;
  for (std::size_t i = 2; i + 1 < moments_.size(); ++i) {
    if (gap_without(i) < gap_without(crowded)) crowded = i;
  }
  moments_.erase(moments_.begin() + static_cast<std::ptrdiff_t>(crowded));
}

void History::drop_after(double time) {
  while (!moments_.empty() && moments_.back().course.time > time) moments_.pop_back();
}

std::size_t History::bytes() const {
  std::size_t total = 0;
  for (const Moment& moment : moments_) total += moment.tissue.bytes();
  return total;
}

}  // namespace rotor::cardiac
