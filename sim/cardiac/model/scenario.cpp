#include "sim/cardiac/model/scenario.hpp"

#include <algorithm>
#include <cmath>

#include "sim/cardiac/model/cell_model.hpp"
#include "support/error.hpp"

namespace rotor::cardiac {

void check_grid_size(long long n) {
  if (n < min_grid_size || n > max_grid_size) {
    refuse("the grid size must be from {} to {}, not {}", min_grid_size, max_grid_size, n);
  }
}

const FieldSet& Scenario::fields() const {
  static const FieldSet aliev_panfilov;
  return model ? model->cell->fields : aliev_panfilov;
}

const Scales& Scenario::scales() const {
  static const Scales aliev_panfilov;
  return model ? model->cell->scales : aliev_panfilov;
}

std::string Scenario::model_title() const { return model ? model->cell->title : "Aliev-Panfilov"; }

double Stimulus::next_after(double time) const {
  if (at > time) return at;
  if (every == 0) return HUGE_VAL;
  // Starting one beat early makes the answer independent of how the division rounds.
  double beat = std::max(std::floor((time - at) / every) - 1, 0.0);
  while (at + beat * every <= time) ++beat;
  return at + beat * every;
}

}  // namespace rotor::cardiac
