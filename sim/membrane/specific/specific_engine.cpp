#include "sim/membrane/specific/specific_engine.hpp"

#include <array>
#include <bit>

#include "sim/membrane/family.hpp"
#include "sim/membrane/generic/sparse_engine.hpp"
#include "sim/membrane/specific/batched_cells.hpp"
#include "support/stopwatch.hpp"

namespace rotor::membrane {
namespace {

// Enough to keep the processor busy and no more: a small batch stays in the CPU's cache, and a cancel waits for one.
std::size_t batch_size_for(const EngineOptions& options, std::size_t fitting) {
  const std::size_t enough =
      options.processor == Processor::Gpu ? 1 << 23 : std::size_t{2} * cells_per_task * options.threads;
  return std::bit_floor(std::min(enough, fitting));
}

class SpecificEngine final : public Engine {
 public:
  SpecificEngine(SharedProblem problem, const EngineOptions& options, std::size_t capacity)
      : problem_(std::move(problem)),
        model_(problem_->model),
        specific_(problem_->family->specific_model(problem_->input)),
        capacity_(capacity),
        held_(capacity) {
    if (const std::size_t fitting = options.memory / specific_->bytes_per_cell(); capacity > fitting) {
      held_ = batch_size_for(options, fitting);
      auto batched = std::make_unique<BatchedCells>(*problem_, *specific_, options, held_);
      batched_ = batched.get();
      cells_ = std::move(batched);
    } else {
      cells_ = specific_->make_cells(options, capacity);
    }
    reset();
  }

  void reset() override {
    specific_->reset_root();
    cells_->write_first(specific_->first_cell());
    history_.clear();
    phases_ = {};
    count_ = 1;
    cell_objects_ = size_of(model_.membranes[1].objects);
  }

  bool halted() override {
    return !specific_->step_root(steps(), nullptr) &&
           cells_->step(count_, specific_->broadcast(steps()), false).active == 0;
  }

  bool step() override {
    const Broadcast broadcast = specific_->broadcast(steps());
    if (broadcast.divide && count_ > capacity_ / 2) throw LimitReached("the next step would outgrow the memory taken");
    const Stopwatch clock;
    const StepTotals totals = cells_->step(count_, broadcast, true);
    phases_.execution += clock.seconds();
    if (!specific_->step_root(steps(), &totals) && totals.active == 0) return false;
    history_.push_back({broadcast, totals});
    cell_objects_ += static_cast<double>(totals.objects);
    if (broadcast.divide) {
      count_ *= 2;
      cell_objects_ *= 2;
    }
    return true;
  }

  std::optional<double> run_batch() override {
    const Stopwatch clock;
    const std::optional<double> done = batched_ != nullptr ? batched_->prepare() : std::nullopt;
    if (done) phases_.execution += clock.seconds();
    return done;
  }

  std::size_t batches() const override { return batched_ != nullptr ? batched_->batches() : 1; }
  PhaseSeconds phase_seconds() const override { return phases_; }
  std::int64_t steps() const override { return std::ssize(history_); }
  std::size_t membranes() const override { return std::size_t{count_} + 1; }
  double objects() const override { return cell_objects_ + size_of(membrane(0).objects); }
  Multiset environment() const override { return outer(*specific_).second; }
  std::size_t bytes() const override { return held_ * specific_->bytes_per_cell(); }

  Membrane membrane(std::size_t index) const override {
    return index == 0 ? outer(*specific_).first : describe(cells_->read(index - 1));
  }

  std::vector<MapValue> map(const MapWindow& window) const override {
    return cells_->map(window, count_, problem_->progress.unmarked(steps()));
  }

  std::vector<bool> slots(std::size_t index) const override {
    if (index == 0) return {};
    std::vector<Word> words = cells_->read(index - 1);
    return specific_->slots({words.data(), 1});
  }

  // No earlier configuration is kept and no rule has a number here. So the root and this one cell are run again, and
  // the generic selection names the rules that they then apply.
  std::optional<LastStep> last_step(std::size_t index) const override {
    if (history_.empty()) return std::nullopt;
    const Broadcast& broadcast = history_.back().broadcast;
    const std::uint32_t cell = index > 0 ? index - 1 : broadcast.chosen != none ? broadcast.chosen : 0;
    std::array pair{root_before(), cell_before(cell)};
    LastStep last{pair[index > 0]};
    if (index > 0 && last.before == membrane(index)) return last;
    if (index == 0) {
      // The one cell stands for all, which the root serves alike.
      for (Item& item : pair[1].objects) item.count *= count_;
    }
    const Configuration configuration(pair, {});
    if (!index_) index_.emplace(model_);
    Selection selection;
    select(model_, *index_, configuration, std::nullopt, SIZE_MAX, selection);
    last.firings = firings_in(model_, configuration, selection, index > 0 ? 2 : 1);
    return last;
  }

 private:
  struct PastStep {
    Broadcast broadcast;
    StepTotals totals;
  };

  // The root and the environment.
  std::pair<Membrane, Multiset> outer(const SpecificModel& specific) const {
    Contents root(model_), environment(model_);
    const Charge charge = specific.describe_root(root, environment);
    return {{model_.membranes[0].label, charge, none, root.multiset()}, environment.multiset()};
  }

  Membrane describe(std::vector<Word> words) const {
    const CellView cell{words.data(), 1};
    Contents contents(model_);
    specific_->describe_cell(cell, contents);
    return {model_.membranes[1].label, specific_->charge(cell), model_.membranes[1].parent, contents.multiset()};
  }

  Membrane root_before() const {
    const std::unique_ptr<SpecificModel> replay = problem_->family->specific_model(problem_->input);
    for (std::int64_t step = 0; step + 1 < steps(); ++step) replay->step_root(step, &history_[step].totals);
    return outer(*replay).first;
  }

  // The bits of a cell's number say which daughter it was at each division.
  Membrane cell_before(std::uint32_t index) const {
    const std::unique_ptr<Cells> replay = specific_->make_cells({.threads = 1}, 2);
    replay->write_first(specific_->first_cell());
    int divisions = 0;
    for (std::int64_t step = 0; step + 1 < steps(); ++step) {
      Broadcast broadcast = history_[step].broadcast;
      broadcast.chosen = broadcast.chosen == index ? 0 : none;
      replay->step(1, broadcast, true);
      if (broadcast.divide) replay->write_first(replay->read(index >> divisions++ & 1));
    }
    return describe(replay->read(0));
  }

  SharedProblem problem_;
  const Model& model_;
  std::unique_ptr<SpecificModel> specific_;
  std::size_t capacity_;
  std::size_t held_;  // cells in memory
  std::unique_ptr<Cells> cells_;
  BatchedCells* batched_ = nullptr;  // `cells_`, if they are
  PhaseSeconds phases_;
  std::vector<PastStep> history_;
  std::uint32_t count_ = 0;
  double cell_objects_ = 0;
  mutable std::optional<RuleIndex> index_;
};

}  // namespace

std::size_t specific_bytes_per_membrane(const Problem& problem) {
  return problem.family->specific_model(problem.input)->bytes_per_cell();
}

std::unique_ptr<Engine> make_specific_engine(const SharedProblem& problem, const EngineOptions& options,
                                             std::size_t cells) {
  return std::make_unique<SpecificEngine>(problem, options, cells);
}

}  // namespace rotor::membrane
