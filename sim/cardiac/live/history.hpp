#pragma once

#include <vector>

#include "sim/cardiac/simulation/simulation.hpp"

namespace rotor::cardiac {

// Copies of a run at earlier times, kept where its tissue lies. When the budget is spent the most crowded one goes, so
// those that are left always span the whole run.
class History {
 public:
  static constexpr std::size_t max_checkpoints = 128;

  // The back end's budget, or a quarter of what is free there if that is less.
  static std::size_t budget_on(const Backend& backend);

  explicit History(std::size_t budget) : budget_(budget) {}
  void set_budget(std::size_t budget) { budget_ = budget; }

  // Keeps a copy if enough time has passed since the last one.
  void offer(const Simulation& simulation);
  // Keeps a copy unless there is one of this time, or it alone would exceed the budget.
  void keep(const Simulation& simulation);
  void drop_after(double time);
  void clear() { checkpoints_.clear(); }

  // The one nearest to `time`, or so many before or after that. Null if there is none.
  const Checkpoint* nearest(double time, int offset = 0) const;
  const std::vector<Checkpoint>& checkpoints() const { return checkpoints_; }
  std::size_t bytes() const;
  std::size_t budget() const { return budget_; }

 private:
  void drop_most_crowded();

  std::size_t budget_;
  std::vector<Checkpoint> checkpoints_;
};

}  // namespace rotor::cardiac
