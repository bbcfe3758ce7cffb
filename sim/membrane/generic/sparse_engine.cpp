#include "sim/membrane/generic/sparse_engine.hpp"

#include <map>

#include "support/stopwatch.hpp"

namespace rotor::membrane {

SparseEngine::SparseEngine(SharedProblem problem, const EngineOptions& options)
    : problem_(std::move(problem)), options_(options), index_(problem_->model) {
  reset();
}

void SparseEngine::reset() {
  now_ = Configuration(problem_->model.membranes, {});
  before_ = {};
  last_ = {};
  next_ = {};
  steps_ = 0;
  phases_ = {};
  has_last_ = has_next_ = competed_ = false;
  active_.rebuild(now_);
}

std::size_t SparseEngine::memory_besides(std::size_t reused) const {
  return options_.memory - std::min(options_.memory, bytes() - reused);
}

ThreadTeam* SparseEngine::team() {
  constexpr std::size_t least_entries = 1 << 14;
  if (options_.threads < 2 || tasks_for(now_.regions.size()) < 2 || now_.symbols.size() < least_entries) return nullptr;
  return team_ ? &*team_ : &team_.emplace(options_.threads);
}

const Selection& SparseEngine::selection() {
  if (has_next_) return next_;
  const Stopwatch clock;
  const Model& model = problem_->model;
  const auto random = options_.seed ? std::optional(RandomChoice{*options_.seed, steps_}) : std::nullopt;
  next_.track_competition = !competed_ && !random && problem_->family == nullptr;
  next_regions_ = active_.regions(now_);
  if (!next_regions_.empty()) {
    part_ = extract(now_, next_regions_);
    select(model, index_, part_, random, memory_besides(next_.bytes()), next_);
    // Division and dissolution renumber the membranes, which takes a whole step.
    const auto keeps = [&](const Application& one) { return model.rules[one.rule].action == MembraneAction::Keep; };
    if (!std::ranges::all_of(next_.applications, keeps)) next_regions_.clear();
  }
  if (next_regions_.empty()) select(model, index_, now_, random, memory_besides(next_.bytes()), next_, team());
  competed_ |= next_.competed;
  has_next_ = true;
  phases_.selection += clock.seconds();
  return next_;
}

void SparseEngine::impose(const RuleUses& uses) {
  next_ = selection_of(problem_->model, now_, uses);
  next_regions_.clear();
  has_next_ = true;
}

bool SparseEngine::halted() {
  try {
    return selection().empty();
  } catch (const LimitReached&) {
    return false;  // the next step will report it
  }
}

bool SparseEngine::step() {
  if (selection().empty()) return false;
  const Stopwatch clock;
  has_last_ = false;
  if (next_regions_.empty()) {
    execute(problem_->model, index_, now_, next_, memory_besides(before_.bytes()), before_, team());
    std::swap(before_, now_);
    active_.rebuild(now_);
  } else {
    execute(problem_->model, index_, part_, next_, memory_besides(before_.bytes()), before_);
    active_.write_back(before_, next_regions_, now_);
    std::swap(before_, part_);
  }
  std::swap(last_regions_, next_regions_);
  std::swap(last_, next_);
  has_last_ = true;
  has_next_ = false;
  ++steps_;
  phases_.execution += clock.seconds();
  return true;
}

std::vector<Dissolution> SparseEngine::dissolved() const {
  std::vector<Dissolution> gone;
  if (!has_last_) return gone;
  for (const Application& one : last_.applications) {
    if (problem_->model.rules[one.rule].action == MembraneAction::Dissolve)
      gone.push_back({one.region - 1, before_.regions[one.region].parent - 1});
  }
  std::ranges::sort(gone);
  gone.erase(std::unique(gone.begin(), gone.end()), gone.end());
  return gone;
}

std::optional<LastStep> SparseEngine::last_step(std::size_t index) const {
  if (!has_last_) return std::nullopt;
  std::uint32_t origin = now_.regions.at(index + 1).origin;
  if (!last_regions_.empty()) {
    const auto found = std::ranges::lower_bound(last_regions_, index + 1);
    if (found == last_regions_.end() || *found != index + 1) return LastStep{membrane(index)};
    origin = found - last_regions_.begin();
  }
  LastStep last{before_.read(origin), firings_in(problem_->model, before_, last_, origin)};
  if (!last_regions_.empty()) last.before.parent = membrane(index).parent;
  return last;
}

std::vector<MapValue> SparseEngine::map(const MapWindow& window) const {
  const ProgressScale& scale = problem_->progress;
  const auto quantity = [&](std::uint32_t place) -> std::uint64_t {
    const Region& region = now_.regions[place + 2];
    if (window.quantity == MapQuantity::Charge) return static_cast<std::uint64_t>(region.charge);
    std::uint64_t objects = 0;
    std::uint32_t mark = none;
    for (std::size_t entry = region.begin; entry < region.end; ++entry) {
      objects += std::min<Count>(now_.counts[entry], UINT16_MAX);
      if (!scale.marks.empty()) mark = std::min(mark, scale.marks[now_.symbols[entry]]);
    }
    if (window.quantity == MapQuantity::Objects) return objects;
    return mark != none ? mark : scale.unmarked(steps_);
  };
  std::vector<MapValue> values(static_cast<std::size_t>(window.width) * window.height);
  for (int pixel = 0; pixel < std::ssize(values); ++pixel) {
    values[pixel] = map_pixel(window, pixel, membranes() - 1, quantity);
  }
  return values;
}

std::vector<Firing> firings_in(const Model& model, const Configuration& configuration, const Selection& selection,
                               std::uint32_t region) {
  std::map<RuleId, Count> times;
  for (std::size_t entry = configuration.regions[region].begin; entry < configuration.regions[region].end; ++entry) {
    if (selection.evolution[entry] != none) times[selection.evolution[entry]] += selection.remaining[entry];
  }
  for (const Application& application : selection.applications) {
    const auto partners =
        std::span(selection.partners).subspan(application.first_partner, model.rules[application.rule].partners.size());
    if (application.region == region || std::ranges::count(partners, region) > 0) {
      Count& sum = times[application.rule];
      sum += std::min(application.times, UINT64_MAX - sum);
    }
  }
  std::vector<Firing> firings;
  firings.reserve(times.size());
  for (const auto& [rule, count] : times) firings.push_back({rule, count});
  return firings;
}

std::vector<bool> alphabet_slots(const Model& model, const Membrane& membrane) {
  std::vector<bool> slots(model.alphabet.size());
  for (const Item& item : membrane.objects) slots[item.symbol] = true;
  return slots;
}

}  // namespace rotor::membrane
