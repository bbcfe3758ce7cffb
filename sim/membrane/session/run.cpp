#include "sim/membrane/session/run.hpp"

#include "sim/membrane/generic/dense_engine.hpp"
#include "sim/membrane/generic/sparse_engine.hpp"
#include "sim/membrane/limits.hpp"
#include "support/stopwatch.hpp"

namespace rotor::membrane {

Run::Run(SharedProblem problem, const EngineOptions& options)
    : problem_(std::move(problem)),
      options_(options),
      engine_(make_engine(problem_, options)),
      links_(std::make_shared<Links>(links_of(problem_->model))),
      listing_(std::make_shared<RuleListing>(*problem_)) {
  record();
}

std::int64_t Run::end() const {
  return last_step_.value_or(problem_->stages.empty() ? step() + limits::open_ended_steps
                                                      : problem_->stages.back().last_step);
}

void Run::record() {
  constexpr std::size_t max_samples = 4096;
  const auto at = static_cast<double>(step());
  if (step() % sample_interval_ != 0 || (!history_.empty() && at <= history_.back().step)) return;
  history_.push_back({at, static_cast<double>(engine_->membranes()), engine_->objects()});
  if (history_.size() < max_samples) return;
  sample_interval_ *= 2;
  std::erase_if(history_,
                [&](const Sample& sample) { return static_cast<std::int64_t>(sample.step) % sample_interval_ != 0; });
}

Configuration Run::configuration() const {
  std::vector<Membrane> membranes(engine_->membranes());
  for (std::size_t at = 0; at < membranes.size(); ++at) membranes[at] = engine_->membrane(at);
  return {membranes, engine_->environment()};
}

const RuleIndex& Run::index() { return index_ ? *index_ : index_.emplace(problem_->model); }

// What the engine selects there. The specific ones follow source order, and the generic GPU engine an order of its own.
SelectedStep Run::select_at(std::int64_t step, Configuration before) {
  const Model& model = problem_->model;
  if (const auto chosen = choices_.find(step); chosen != choices_.end()) return {std::move(before), chosen->second};
  Selection selection;
  if (!options_.seed || options_.kind == EngineKind::Specific) {
    select(model, index(), before, std::nullopt, SIZE_MAX, selection);
  } else if (options_.processor == Processor::Cpu) {
    select(model, index(), before, RandomChoice{*options_.seed, step}, SIZE_MAX, selection);
  } else {
    select(model, RuleIndex(model, dense_rule_order(model, options_.seed, step)), before, std::nullopt, SIZE_MAX,
           selection);
  }
  RuleUses uses = uses_of(model, before, selection);
  return {std::move(before), std::move(uses)};
}

void Run::restart() {
  engine_->reset();
  seconds_ = 0;
  environment_before_.clear();
  before_.reset();
  numbering_ = {};
}

bool Run::step_toward(std::int64_t target) {
  batches_done_.reset();
  if (target == step()) return false;
  stopped_.clear();
  if (target < step()) {
    restart();
    return true;
  }
  Multiset environment = engine_->environment();
  // Unpacking a family's membranes takes far longer than its steps, so it is done only where the run may stop.
  const bool may_stop = problem_->family == nullptr || std::min(target, end()) - step() <= 2;
  std::optional<Configuration> before;
  if (is_small() && may_stop) before = configuration();
  if (const auto chosen = choices_.find(step()); chosen != choices_.end())
    dynamic_cast<SparseEngine&>(*engine_).impose(chosen->second);
  try {
    const Stopwatch clock;
    batches_done_ = engine_->run_batch();
    if (!batches_done_ && !engine_->step()) return false;
    seconds_ += clock.seconds();
  } catch (const LimitReached& limit) {
    stopped_ = limit.what();
    return false;
  }
  if (batches_done_) return true;
  environment_before_ = std::move(environment);
  before_ = std::move(before);
  numbering_.remove(engine_->dissolved());
  record();
  return true;
}

// Forgets all that depends on what is selected in this step or later.
void Run::revise_from(std::int64_t first) {
  if (step() > first) restart();
  if (tree_ && tree_->first_step > first) tree_.reset();
  choices_.erase(choices_.lower_bound(first), choices_.end());
  last_step_.reset();
  answer_.reset();
  stopped_.clear();
  std::erase_if(history_, [&](const Sample& sample) { return sample.step > static_cast<double>(first); });
}

void Run::choose(std::size_t contest, std::size_t way) {
  if (!takes_choices(options_) || !is_small()) return;
  SelectedStep selected = select_at(step(), configuration());
  const std::vector<Contest> contests = find_choices(problem_->model, index(), selected.before).contests;
  if (contest >= contests.size() || way >= contests[contest].ways.size()) return;
  contests[contest].settle(way, selected.uses);
  revise_from(step());
  choices_[step()] = std::move(selected.uses);
}

std::int64_t Run::follow(const ComputationTree& tree, std::size_t node) {
  if (!takes_choices(options_) || &tree != tree_.get()) return step();
  revise_from(tree.first_step);
  for (std::size_t at = node; at != 0; at = tree.nodes[at].parent)
    choices_[tree.first_step + tree.nodes[at].depth - 1] = tree.nodes[at].uses;
  return tree.first_step + tree.nodes[node].depth;
}

void Run::show_last_step(std::size_t inspected, Snapshot& snapshot) {
  const Model& model = problem_->model;
  std::vector<Firing> here, counted;
  if (before_) {
    const SelectedStep last = select_at(step() - 1, *before_);
    here = firings_touching(model, index(), last, inspected);
    counted = firings_of(last);
  } else if (const std::optional<LastStep> last = engine_->last_step(inspected)) {
    counted = here = last->firings;
  }
  snapshot.inspection.applied = show(model, *listing_, here);
  snapshot.activity.in_all_membranes = before_ || (step() == 0 && is_small());
  for (const auto& [rule, times] : counted)
    snapshot.activity.applied[listing_->schema_of[rule]] += static_cast<double>(times);
}

void Run::show_next_step(const ViewRequest& view, Snapshot& snapshot) {
  const Model& model = problem_->model;
  const Configuration now = configuration();
  const Choices choices = (view.selection ? find_choices : find_applicable)(model, index(), now);
  for (const RuleUse& use : choices.applicable) snapshot.activity.applicable.insert(listing_->schema_of[use.rule]);
  if (view.selection && !choices.applicable.empty())
    snapshot.selection = show(model, *listing_, numbering_, select_at(step(), now), choices);

  if (view.tree_depth == 0) return tree_.reset();
  // The tree keeps its root for as long as the run stays within it.
  if (!tree_ || tree_->depth != view.tree_depth || step() < tree_->first_step ||
      step() > tree_->first_step + tree_->depth)
    tree_ = std::make_shared<ComputationTree>(model, index(), now, step(), view.tree_depth);
  snapshot.tree = tree_;
  const ConfigurationKey key = key_of(now);
  for (std::size_t at = 0; at < tree_->nodes.size(); ++at) {
    const ComputationTree::Node& node = tree_->nodes[at];
    if (tree_->first_step + node.depth == step() && node.key == key) snapshot.tree_nodes_now.push_back(at);
  }
}

Snapshot Run::snapshot(const ViewRequest& view) {
  const Model& model = problem_->model;
  if (!last_step_ && engine_->halted()) {
    last_step_ = step();
    answer_ = read_answer(*problem_, *engine_);
  }
  const bool exists = numbering_.index_of(view.inspected) < engine_->membranes();
  const std::size_t inspected = exists ? numbering_.index_of(view.inspected) : 0;
  Snapshot snapshot{.problem = problem_,
                    .options = options_,
                    .step = step(),
                    .last_step = last_step_,
                    .stopped = stopped_,
                    .rules_competed = engine_->rules_competed(),
                    .answer = last_step_ == step() ? answer_ : std::nullopt,
                    .membranes = engine_->membranes(),
                    .objects = engine_->objects(),
                    .bytes = engine_->bytes(),
                    .batches = engine_->batches(),
                    .seconds = seconds_,
                    .environment = show(model, engine_->environment(), &environment_before_),
                    .inspection = inspect(*problem_, *engine_, inspected),
                    .map = draw_map(*problem_, *engine_, view.map),
                    .links = links_,
                    .history = history_,
                    .numbering = numbering_,
                    .listing = listing_,
                    .steps_chosen_by_hand = choices_.size()};
  if (exists && numbering_.number_of(inspected) != view.inspected) snapshot.inspection.dissolved = view.inspected;
  for (std::size_t at = 0; at < (is_small() ? snapshot.membranes : 1); ++at)
    snapshot.shown.push_back(show(*problem_, *engine_, at));
  show_last_step(inspected, snapshot);
  if (!is_small()) return snapshot;
  show_next_step(view, snapshot);
  if (snapshot.answer && snapshot.answer->witness) {
    for (const std::size_t at : find_solutions(*problem_, *engine_, SIZE_MAX)) snapshot.shown[at].is_solution = true;
  }
  return snapshot;
}

}  // namespace rotor::membrane
