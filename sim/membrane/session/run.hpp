#pragma once

#include "sim/membrane/session/selected_step.hpp"

namespace rotor::membrane {

// An engine that can go to any step, and the record of where it has been. Going back is running again from the start,
// which needs no memory and is exact, with a seed or without, and with the choices that were made by hand.
class Run {
 public:
  Run(SharedProblem problem, const EngineOptions& options);

  const SharedProblem& problem() const { return problem_; }
  const EngineOptions& options() const { return options_; }
  std::int64_t step() const { return engine_->steps(); }
  // Where "run to the end" goes from here.
  std::int64_t end() const;

  // Takes one step toward the target, or runs one batch for it. Returns false if it is there or can come no closer.
  bool step_toward(std::int64_t target);
  // The share of the batches that have run, while the next step waits for them.
  std::optional<double> batches_done() const { return batches_done_; }

  // These three need an engine that takes choices, and otherwise do nothing. A choice drops those of later steps.
  // Settles a contest of the coming step, as a snapshot numbers them.
  void choose(std::size_t contest, std::size_t way);
  // Makes the choices that lead to a node of the snapshot's tree, and returns the step to go to.
  std::int64_t follow(const ComputationTree& tree, std::size_t node);
  // Goes back to the start if it must.
  void forget_choices() { revise_from(0); }

  // An inspected membrane that does not exist yet gives way to the first. A map of no size is left out.
  Snapshot snapshot(const ViewRequest& view);

 private:
  bool is_small() const { return engine_->membranes() <= Snapshot::max_shown; }
  Configuration configuration() const;
  const RuleIndex& index();
  SelectedStep select_at(std::int64_t step, Configuration before);
  void restart();
  void revise_from(std::int64_t first);
  void record();
  void show_last_step(std::size_t inspected, Snapshot& snapshot);
  void show_next_step(const ViewRequest& view, Snapshot& snapshot);

  SharedProblem problem_;
  EngineOptions options_;
  std::unique_ptr<Engine> engine_;
  std::shared_ptr<const Links> links_;
  std::shared_ptr<const RuleListing> listing_;
  std::optional<RuleIndex> index_;
  double seconds_ = 0;
  std::optional<double> batches_done_;
  std::string stopped_;
  std::optional<std::int64_t> last_step_;
  std::optional<Answer> answer_;
  Multiset environment_before_;
  std::optional<Configuration> before_;  // of a small system
  Numbering numbering_;
  std::map<std::int64_t, RuleUses> choices_;  // by the step that they are taken from
  std::shared_ptr<const ComputationTree> tree_;
  std::vector<Sample> history_;
  std::int64_t sample_interval_ = 1;
};

}  // namespace rotor::membrane
