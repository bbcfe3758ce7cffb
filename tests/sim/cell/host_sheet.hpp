#pragma once

#include <cmath>
#include <random>

#include "sim/cell/schemes.hpp"
#include "sim/cell/spiral_start.hpp"
#include "sim/cell/stepper.hpp"
#include "tests/sim/cell/models.hpp"

namespace rotor::cell {

// A sheet's values on the host, and the step that suits them.
template <class Real>
struct HostSheet {
  ModelPtr model;
  int n, pitch;
  std::vector<std::vector<Real>> states;
  std::vector<std::uint8_t> scar, paced;  // empty for none
  std::vector<double> constants;
  double dt = 0, alpha = 0, pace = 0;

  HostSheet(ModelPtr given, int size)
      : model(std::move(given)), n(size), pitch((size + 3) / 4 * 4 + 4), constants(model->default_constants()) {
    for (const Variable& state : model->states) states.emplace_back(pitch * n, state.value);
  }

  HostSheet(const BuiltInModel& entry, int size, bool masks) : HostSheet(entry.model(), size) {
    const TissueSettings& settings = entry.settings();
    dt = settings.dt;
    alpha = settings.diffusion * dt / (settings.dx * settings.dx);
    states.clear();
    for (const auto& state : spiral_start(*model, settings, n, pitch)) states.emplace_back(state.begin(), state.end());
    if (masks) scatter_masks();
  }

  int at(int x, int y) const {
    const auto mirrored = [&](int i) { return i < 0 ? 1 : i == n ? n - 2 : i; };
    return mirrored(y) * pitch + mirrored(x);
  }
  std::array<int, 4> neighbours(int x, int y) const { return {at(x - 1, y), at(x + 1, y), at(x, y - 1), at(x, y + 1)}; }
  bool is_scar(int i) const { return !scar.empty() && scar[i] >= scar_flag; }
  Step step(double time = 0) const { return {constants, dt, alpha, pace, time}; }

  std::vector<double> cell(int i) const {
    std::vector<double> values;
    values.reserve(states.size());
    for (const std::vector<Real>& state : states) values.push_back(state[i]);
    return values;
  }

  void scatter_masks() {
    std::mt19937 random(5);
    pace = 0.5;
    for (int i = 0; i < pitch * n; ++i) {
      scar.push_back(random() % 8 == 0 ? scar_flag : 0);
      paced.push_back(random() % 3 == 0 ? 1 : 0);
      if (is_scar(i)) states[0][i] = NAN;  // which no neighbour may read
    }
    for (int i = 0; i < n * n; ++i)
      scar[at(i % n, i / n)] += std::ranges::count_if(neighbours(i % n, i / n), [&](int j) { return !is_scar(j); });
  }

  // Calls action(Sheet&) with every array in the memory that `place` moves it to. `fetch` brings the result back.
  template <class Place, class Fetch, class Action>
  void use(Place place, Fetch fetch, Action action) {
    std::vector<std::vector<Real>> next = states;
    Sheet<Real> sheet{.scar = scar.empty() ? nullptr : place(scar),
                      .paced = paced.empty() ? nullptr : place(paced),
                      .n = n,
                      .pitch = pitch};
    for (std::vector<Real>& state : states) sheet.states.push_back(place(state));
    for (std::vector<Real>& state : next) sheet.next.push_back(place(state));
    action(sheet);
    std::vector<std::vector<Real>> result = states;
    for (std::size_t i = 0; i < result.size(); ++i) fetch(sheet.states[i], result[i]);
    states = result;
  }

  template <class Action>
  void use_on_host(Action action) {
    use([](auto& values) { return values.data(); },
        [](const Real* from, std::vector<Real>& to) { std::copy_n(from, to.size(), to.begin()); }, action);
  }

  HostSheet on_cpu(std::initializer_list<int> calls, int threads = 2) const {
    HostSheet result = *this;
    const std::unique_ptr<Stepper> stepper = make_cpu_stepper(model, threads);
    result.use_on_host([&](Sheet<Real>& sheet) { advance(*stepper, sheet, calls); });
    return result;
  }

  void advance(Stepper& stepper, Sheet<Real>& sheet, std::initializer_list<int> calls) const {
    int done = 0;
    for (const int steps : calls) {
      stepper.advance(sheet, step(done * dt), steps);
      done += steps;
    }
  }
};

// Over every state, padding too, each as a share of its largest value. NaN counts as infinitely far.
template <class A, class B>
double largest_difference(const HostSheet<A>& found, const HostSheet<B>& expected) {
  double largest = 0;
  for (std::size_t s = 0; s < found.states.size(); ++s) {
    double size = 1e-30, difference = 0;
    for (std::size_t i = 0; i < found.states[s].size(); ++i) {
      const double a = found.states[s][i], b = expected.states[s][i];
      if (static_cast<int>(i) % found.pitch >= found.n && std::isnan(a) && std::isnan(b)) continue;
      size = std::max(size, std::abs(b));
      difference = std::isnan(a - b) ? HUGE_VAL : std::max(difference, std::abs(a - b));
    }
    largest = std::max(largest, difference / size);
  }
  return largest;
}

// Of one cell in a step, from the equations as they were read: none of the lowering or the bytecode takes part.
inline std::vector<double> plain_changes(const Model& model, const Schemes& schemes, const CellInputs& inputs,
                                         double dt) {
  const std::vector<double> slopes = derivatives_of(model, inputs);
  // Exact where the derivative is linear in the state.
  const auto jacobian = [&](int derivative, int state) {
    std::vector<double> moved(inputs.states.begin(), inputs.states.end());
    moved[state] += 1;
    return derivatives_of(model, {moved, inputs.constants, inputs.pace, inputs.time})[derivative] - slopes[derivative];
  };
  std::vector<double> changes = slopes;
  for (int i = 0; i < std::ssize(slopes); ++i) {
    const double rate = schemes.gates[i] ? jacobian(i, i) : 0;
    changes[i] *= rate == 0 ? dt : std::expm1(rate * dt) / rate;
  }
  for (const std::vector<int>& chain : schemes.chains) {
    std::map<int, std::map<int, double>> matrix;
    for (const int i : chain) {
      for (const int j : chain) matrix[i][j] = (i == j ? 1 : 0) - dt * jacobian(i, j);
    }
    for (const int pivot : chain) {
      for (const int i : chain) {
        const double factor = i == pivot ? 0 : matrix[i][pivot] / matrix[pivot][pivot];
        for (const int j : chain) matrix[i][j] -= factor * matrix[pivot][j];
        changes[i] -= factor * changes[pivot];
      }
    }
    for (const int i : chain) changes[i] /= matrix[i][i];
  }
  return changes;
}

inline HostSheet<double> stepped_plainly(HostSheet<double> sheet, int steps) {
  const Model& model = *sheet.model;
  const Schemes schemes = find_schemes(model);
  const int potential = *model.potential;
  for (int done = 0; done < steps; ++done) {
    const HostSheet<double> old = sheet;
    for (int c = 0; c < sheet.n * sheet.n; ++c) {
      const int x = c % sheet.n, y = c / sheet.n, i = old.at(x, y);
      const std::vector<double> cell = old.cell(i);
      const double pace = old.paced.empty() ? 0 : old.paced[i] * old.pace;
      std::vector<double> changes = plain_changes(model, schemes, {cell, old.constants, pace, done * old.dt}, old.dt);
      for (const int j : old.neighbours(x, y)) {
        if (!old.is_scar(j)) changes[potential] += old.alpha * (old.states[potential][j] - cell[potential]);
      }
      for (std::size_t s = 0; s < cell.size(); ++s) sheet.states[s][i] = old.is_scar(i) ? 0 : cell[s] + changes[s];
    }
  }
  return sheet;
}

}  // namespace rotor::cell
