#include "sim/cardiac/live/history.hpp"

namespace rotor::cardiac {

std::size_t History::budget_on(const Backend& backend) {
  return std::min(backend.traits.history_budget, backend.free_memory() / 4);
}

void History::offer(const Simulation& simulation) {
  const double min_spacing = 5 * simulation.scenario().scales().time;
  if (!checkpoints_.empty()) {
    const auto room = std::clamp<std::size_t>(budget_ / simulation.tissue().state_bytes(), 1, max_checkpoints);
    const double even_spacing =
        (simulation.time() - checkpoints_.front().run_state.time) / static_cast<double>(room + 1);
    if (simulation.time() - checkpoints_.back().run_state.time < std::max(min_spacing, even_spacing)) return;
  }
  keep(simulation);
}

void History::keep(const Simulation& simulation) {
  const Tissue& tissue = simulation.tissue();
  if (tissue.state_bytes() > budget_ ||
      (!checkpoints_.empty() && checkpoints_.back().run_state.time >= simulation.time()))
    return;
  while (checkpoints_.size() >= max_checkpoints || bytes() + tissue.state_bytes() > budget_) drop_most_crowded();
  if (tissue.backend().free_memory() < 2 * tissue.state_bytes()) return;
  checkpoints_.push_back(simulation.checkpoint(tissue.backend()));
}

void History::drop_most_crowded() {
  const auto gap_without = [this](std::size_t i) {
    return checkpoints_[i + 1].run_state.time - checkpoints_[i - 1].run_state.time;
  };
  std::size_t crowded = checkpoints_.size() < 3 ? checkpoints_.size() - 1 : 1;
  for (std::size_t i = 2; i + 1 < checkpoints_.size(); ++i) {
    if (gap_without(i) < gap_without(crowded)) crowded = i;
  }
  checkpoints_.erase(checkpoints_.begin() + static_cast<std::ptrdiff_t>(crowded));
}

const Checkpoint* History::nearest(double time, int offset) const {
  if (checkpoints_.empty()) return nullptr;
  const auto distance = [&](const Checkpoint& checkpoint) { return std::abs(checkpoint.run_state.time - time); };
  const auto index = std::ranges::min_element(checkpoints_, {}, distance) - checkpoints_.begin();
  return &checkpoints_[std::clamp<std::ptrdiff_t>(index + offset, 0, std::ssize(checkpoints_) - 1)];
}

void History::drop_after(double time) {
  while (!checkpoints_.empty() && checkpoints_.back().run_state.time > time) checkpoints_.pop_back();
}

std::size_t History::bytes() const {
  std::size_t total = 0;
  for (const Checkpoint& checkpoint : checkpoints_) total += checkpoint.tissue.bytes();
  return total;
}

}  // namespace rotor::cardiac
