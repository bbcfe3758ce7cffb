#pragma once

#include "sim/membrane/engine.hpp"
#include "sim/membrane/generic/active_set.hpp"
#include "sim/membrane/generic/choices.hpp"

namespace rotor::membrane {

// A slot for every symbol of the alphabet.
std::vector<bool> alphabet_slots(const Model& model, const Membrane& membrane);

// The generic engine on the CPU. It runs every model, and stores only the objects that are present.
class SparseEngine final : public Engine {
 public:
  SparseEngine(SharedProblem problem, const EngineOptions& options);
  static constexpr std::size_t min_bytes_per_membrane() { return 2 * sizeof(Region); }

  bool step() override;
  bool halted() override;
  void reset() override;
  // Makes the coming step take this selection, which must be one that the configuration allows.
  void impose(const RuleUses& uses);

  std::int64_t steps() const override { return steps_; }
  std::size_t membranes() const override { return now_.regions.size() - 1; }
  double objects() const override { return now_.objects; }
  Membrane membrane(std::size_t index) const override { return now_.read(index + 1); }
  Multiset environment() const override { return now_.read(0).objects; }
  std::optional<LastStep> last_step(std::size_t index) const override;
  std::vector<Dissolution> dissolved() const override;
  PhaseSeconds phase_seconds() const override { return phases_; }
  bool rules_competed() const override { return competed_; }
  std::vector<MapValue> map(const MapWindow& window) const override;
  std::size_t bytes() const override { return now_.bytes() + before_.bytes() + next_.bytes() + last_.bytes(); }
  std::vector<bool> slots(std::size_t at) const override { return alphabet_slots(problem_->model, membrane(at)); }

 private:
  const Selection& selection();
  // Null while the system is too small to gain from one.
  ThreadTeam* team();
  std::size_t memory_besides(std::size_t reused) const;

  SharedProblem problem_;
  EngineOptions options_;
  RuleIndex index_;
  ActiveSet active_{problem_->model, index_};
  std::int64_t steps_ = 0;
  Configuration before_;
  Configuration now_;
  Selection last_;  // made `now_` of `before_`
  Selection next_;
  // Where a step takes only some regions: their numbers, and the copy that `next_` is of. `before_` is then such a
  // copy.
  std::vector<std::uint32_t> last_regions_;
  std::vector<std::uint32_t> next_regions_;
  Configuration part_;
  std::optional<ThreadTeam> team_;
  PhaseSeconds phases_;
  bool competed_ = false;
  bool has_last_ = false;
  bool has_next_ = false;
};

// The rules that a selection applies with this region as their subject or partner, in source order.
std::vector<Firing> firings_in(const Model& model, const Configuration& configuration, const Selection& selection,
                               std::uint32_t region);

}  // namespace rotor::membrane
