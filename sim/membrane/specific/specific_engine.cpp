#include "sim/membrane/specific/specific_engine.hpp"

#include <array>

#include "rotor_build.hpp"
#include "sim/membrane/generic/sparse_engine.hpp"
#include "sim/membrane/specific/blueprint.hpp"

namespace rotor::membrane {
namespace {

std::unique_ptr<Blueprint> blueprint_for(const Problem& problem) {
  if (problem.family == Family::ActiveSat) return active_sat_blueprint(problem.formula);
  if (problem.family == Family::TissueSat) return tissue_sat_blueprint(problem.formula);
  return factorization_blueprint(problem.number);
}

std::size_t bytes_per_cell(const Blueprint& blueprint) {
  return sizeof(Word) * std::visit([](const auto& rules) { return rules.planes(); }, blueprint.rules());
}

std::unique_ptr<Cells> make_cells(const Blueprint& blueprint, const EngineOptions& options, std::size_t capacity) {
#if ROTOR_HAS_CUDA
  if (options.processor == Processor::Gpu) return make_gpu_cells(blueprint.rules(), blueprint.tables(), capacity);
#endif
  return make_cpu_cells(blueprint.rules(), capacity, options.threads);
}

class SpecificEngine final : public Engine {
 public:
  SpecificEngine(SharedProblem problem, const EngineOptions& options, std::size_t capacity)
      : problem_(std::move(problem)),
        model_(problem_->model),
        blueprint_(blueprint_for(*problem_)),
        capacity_(capacity),
        cells_(make_cells(*blueprint_, options, capacity)) {
    reset();
  }

  void reset() override {
    blueprint_->reset_hub();
    cells_->write_first(blueprint_->first_cell());
    history_.clear();
    count_ = 1;
    cell_objects_ = size_of(model_.membranes[1].objects);
  }

  bool halted() override {
    return !blueprint_->step_hub(steps(), nullptr) &&
           cells_->step(count_, blueprint_->offer(steps()), false).active == 0;
  }

  bool step() override {
    const Offer offer = blueprint_->offer(steps());
    if (offer.divide && count_ > capacity_ / 2) throw LimitReached("the next step would outgrow the memory taken");
    const Tally tally = cells_->step(count_, offer, true);
    if (!blueprint_->step_hub(steps(), &tally) && tally.active == 0) return false;
    history_.push_back({offer, tally});
    cell_objects_ += static_cast<double>(tally.objects);
    if (offer.divide) {
      count_ *= 2;
      cell_objects_ *= 2;
    }
    return true;
  }

  std::int64_t steps() const override { return std::ssize(history_); }
  std::size_t membranes() const override { return std::size_t{count_} + 1; }
  double objects() const override { return cell_objects_ + size_of(membrane(0).objects); }
  Multiset environment() const override { return outer(*blueprint_).second; }
  std::size_t bytes() const override { return capacity_ * bytes_per_cell(*blueprint_); }

  Membrane membrane(std::size_t index) const override {
    return index == 0 ? outer(*blueprint_).first : describe(cells_->read(index - 1));
  }

  std::vector<Shade> map(const MapWindow& window) const override {
    return cells_->map(window, count_, problem_->progress.unmarked(steps()));
  }

  std::vector<bool> slots(std::size_t index) const override {
    if (index == 0) return {};
    std::vector<Word> words = cells_->read(index - 1);
    return blueprint_->slots({words.data(), 1});
  }

  // No earlier configuration is kept and no rule has a number here. So the hub and this one cell are run again, and
  // the generic selection names the rules that they then apply.
  std::optional<LastStep> last_step(std::size_t index) const override {
    if (history_.empty()) return std::nullopt;
    const Offer& offer = history_.back().offer;
    const std::uint32_t cell = index > 0 ? index - 1 : offer.chosen != none ? offer.chosen : 0;
    std::array pair{hub_before(), cell_before(cell)};
    LastStep last{pair[index > 0]};
    if (index > 0 && last.before == membrane(index)) return last;
    if (index == 0) {
      // The one cell stands for all, which the hub serves alike.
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
    Offer offer;
    Tally tally;
  };

  // The hub and the environment.
  std::pair<Membrane, Multiset> outer(const Blueprint& blueprint) const {
    Contents hub(model_), environment(model_);
    const Charge charge = blueprint.describe_hub(hub, environment);
    return {{model_.membranes[0].label, charge, none, hub.multiset()}, environment.multiset()};
  }

  Membrane describe(std::vector<Word> words) const {
    const CellView cell{words.data(), 1};
    Contents contents(model_);
    blueprint_->describe_cell(cell, contents);
    const Charge charge = std::visit([&](const auto& rules) { return rules.charge(cell); }, blueprint_->rules());
    return {model_.membranes[1].label, charge, model_.membranes[1].parent, contents.multiset()};
  }

  Membrane hub_before() const {
    const std::unique_ptr<Blueprint> replay = blueprint_for(*problem_);
    for (std::int64_t step = 0; step + 1 < steps(); ++step) replay->step_hub(step, &history_[step].tally);
    return outer(*replay).first;
  }

  // The bits of a cell's number say which daughter it was at each division.
  Membrane cell_before(std::uint32_t index) const {
    const std::unique_ptr<Cells> replay = make_cpu_cells(blueprint_->rules(), 2, 1);
    replay->write_first(blueprint_->first_cell());
    int divisions = 0;
    for (std::int64_t step = 0; step + 1 < steps(); ++step) {
      Offer offer = history_[step].offer;
      offer.chosen = offer.chosen == index ? 0 : none;
      replay->step(1, offer, true);
      if (offer.divide) replay->write_first(replay->read(index >> divisions++ & 1));
    }
    return describe(replay->read(0));
  }

  SharedProblem problem_;
  const Model& model_;
  std::unique_ptr<Blueprint> blueprint_;
  std::size_t capacity_;
  std::unique_ptr<Cells> cells_;
  std::vector<PastStep> history_;
  std::uint32_t count_ = 0;
  double cell_objects_ = 0;
  mutable std::optional<RuleIndex> index_;
};

}  // namespace

std::size_t specific_bytes_per_membrane(const Problem& problem) { return bytes_per_cell(*blueprint_for(problem)); }

std::unique_ptr<Engine> make_specific_engine(const SharedProblem& problem, const EngineOptions& options,
                                             std::size_t cells) {
  return std::make_unique<SpecificEngine>(problem, options, cells);
}

}  // namespace rotor::membrane
