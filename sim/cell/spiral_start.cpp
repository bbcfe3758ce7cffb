#include "sim/cell/spiral_start.hpp"

#include <cmath>
#include <numbers>

#include "sim/cell/single_cell.hpp"

namespace rotor::cell {

std::vector<std::vector<double>> spiral_start(const Model& model, const TissueSettings& settings, int n, int pitch) {
  constexpr int phases = 360;
  const double period = settings.apd90 ? 1.5 * *settings.apd90 : settings.cycle;
  SingleCell cell(model, model.default_constants(), settings.dt);
  cell.states()[model.require_potential()] = (settings.threshold + settings.peak) / 2;
  std::vector<std::vector<double>> beat;
  for (int phase = 0; phase <= phases; ++phase) {
    while (cell.time() < period * phase / phases) cell.step();
    beat.emplace_back(cell.states().begin(), cell.states().end());
  }
  std::vector states(model.states.size(), std::vector<double>(static_cast<std::size_t>(pitch) * n));
  for (int y = 0; y < n; ++y) {
    for (int x = 0; x < n; ++x) {
      const double turn = std::atan2(y - n / 2.0, x - n / 2.0) / (2 * std::numbers::pi) + 0.5;
      const std::vector<double>& values = beat[static_cast<int>(turn * phases)];
      for (std::size_t i = 0; i < values.size(); ++i) states[i][static_cast<std::size_t>(y) * pitch + x] = values[i];
    }
  }
  return states;
}

}  // namespace rotor::cell
