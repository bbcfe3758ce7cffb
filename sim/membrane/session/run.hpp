#pragma once

#include "sim/membrane/session/snapshot.hpp"

namespace rotor::membrane {

// An engine that can go to any step, and the record of where it has been. Going back is running again from the start,
// which needs no memory and is exact, with a seed or without.
class Run {
 public:
  Run(SharedProblem problem, const EngineOptions& options);

  const SharedProblem& problem() const { return problem_; }
  const EngineOptions& options() const { return options_; }
  std::int64_t step() const { return engine_->steps(); }
  // Where "run to the end" goes from here.
  std::int64_t end() const;

  // Takes one step toward the target, or returns false if it is there or can come no closer.
  bool step_toward(std::int64_t target);

  // An inspected membrane that does not exist gives way to the first. A map of no size is left out.
  Snapshot snapshot(std::size_t inspected, const MapRequest& map);

 private:
  void record();

  SharedProblem problem_;
  EngineOptions options_;
  std::unique_ptr<Engine> engine_;
  std::shared_ptr<const Links> links_;
  double seconds_ = 0;
  std::string stopped_;
  std::optional<std::int64_t> last_step_;
  std::optional<Answer> answer_;
  Multiset environment_before_;
  std::vector<Sample> history_;
  std::int64_t sample_interval_ = 1;
};

}  // namespace rotor::membrane
