#include "sim/cardiac/live/last_good_model.hpp"

#include "sim/cardiac/model/cell_model.hpp"
#include "support/text.hpp"

namespace rotor::cardiac {
namespace {

BlowUpReport refusal_of(const Scenario& bad, const Scenario& good) {
  const std::string text = equations_of(bad), old_text = equations_of(good);
  const auto lines = lines_of(text), old_lines = lines_of(old_text);
  const auto changed = std::ranges::mismatch(lines, old_lines).in1;
  if (changed == lines.end()) return {"The tissue blew up after that change, so the last good model goes on.", text};
  const int number = static_cast<int>(changed - lines.begin()) + 1;
  return {fmt::format("The tissue blew up, so the last good model goes on. The change began at line {}: {}", number,
                      trimmed(*changed).substr(0, 200)),
          text, number};
}

}  // namespace

void LastGoodModel::remember(const Simulation& simulation) {
  const double since_change = simulation.time() - std::exchange(changed_at_, simulation.time());
  const bool is_first_change = good_ && good_->run_state.scenario == simulation.run_state().scenario;
  halvings_ = 0;
  if (good_ && !is_first_change && since_change >= 0 && since_change < 2 * simulation.scenario().scales().time) return;
  const Tissue& tissue = simulation.tissue();
  good_.reset();
  if (tissue.backend().free_memory() > 4 * tissue.state_bytes()) good_ = simulation.checkpoint(tissue.backend());
}

void LastGoodModel::after_rewind(const Simulation& simulation) {
  if (good_ && good_->run_state.time < simulation.time()) return;
  forget();
  if (simulation.scenario().model) remember(simulation);
}

std::optional<BlowUpReport> LastGoodModel::recover(Simulation& simulation) {
  constexpr int max_halvings = 3;
  const RunState bad = simulation.run_state();
  const std::optional<Dynamics>& model = bad.scenario->model;
  if (!good_ || !model) return std::nullopt;
  const Scenario& good = *good_->run_state.scenario;
  if (halvings_ == max_halvings && good.model == model) return std::nullopt;
  simulation.return_to(*good_);
  if (halvings_ == max_halvings) {
    halvings_ = 0;
    return refusal_of(*bad.scenario, good);
  }
  ++halvings_;
  simulation.set_model(*model, std::max(bad.dt() / 2, min_dt));
  return BlowUpReport{
      fmt::format("The tissue blew up, so it starts again from t = {:g} with half the time step.", simulation.time())};
}

}  // namespace rotor::cardiac
