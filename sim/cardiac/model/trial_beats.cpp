#include "sim/cardiac/model/trial_beats.hpp"

#include <algorithm>

#include "sim/cell/stepper.hpp"

namespace rotor::cardiac {
namespace {

// Stimulated at the left, and watched at the right.
class TinySheet {
 public:
  explicit TinySheet(const CellModel& model)
      : fields_(model.fields),
        constants_(model.equations->default_constants()),
        stepper_(cell::make_cpu_stepper(model.equations, 1)),
        values_(std::size_t{2} * fields_.size() * cells) {
    const cell::TissueSettings& settings = model.settings;
    step_ = {constants_, settings.dt, settings.diffusion * settings.dt / (settings.dx * settings.dx)};
    for (std::ptrdiff_t state = 0; state < fields_.size(); ++state) {
      sheet_.states.push_back(&values_[2 * state * cells]);
      sheet_.next.push_back(&values_[(2 * state + 1) * cells]);
      std::fill_n(sheet_.states.back(), cells, fields_.rest[state]);
    }
  }

  void stimulate() {
    for (std::ptrdiff_t row = 0; row < n; ++row)
      std::fill_n(sheet_.states[fields_.potential] + row * n, n / 2, fields_.potential_span.to);
  }
  void advance(int steps) { stepper_->advance(sheet_, step_, steps); }
  double level() const { return fields_.potential_span.share_of(sheet_.states[fields_.potential][n - 1]); }
  std::vector<double> state() const {
    std::vector<double> state;
    state.reserve(sheet_.states.size());
    for (const double* values : sheet_.states) state.push_back(values[n - 1]);
    return state;
  }

 private:
  static constexpr int n = 8, cells = n * n;

  const FieldSet& fields_;
  std::vector<double> constants_;
  std::unique_ptr<cell::Stepper> stepper_;
  std::vector<double> values_;
  cell::Sheet<double> sheet_{.n = n, .pitch = n};
  cell::Step step_;
};

constexpr int samples_a_beat = 120;

// The states from the upstroke until a while after the beat has ended, or none if it never comes or never ends.
std::vector<std::vector<double>> run_beat(TinySheet& sheet, double centre, int steps_a_sample, double rest_share,
                                          TrialBeats& trial) {
  constexpr double recovered = 0.1;
  sheet.stimulate();
  for (int step = 0; sheet.level() < centre; ++step) {
    if (step > steps_a_sample * samples_a_beat / 2) return {};
    sheet.advance(1);
  }
  std::vector<std::vector<double>> samples{sheet.state()};
  TrialBeats::Crossing crossing{samples.front(), samples.front(), samples.front()};
  while (!(sheet.level() < recovered)) {
    if (samples.size() > std::size_t{4} * samples_a_beat || !std::isfinite(sheet.level())) return {};
    if (sheet.level() >= centre) crossing = {samples.front(), samples[samples.size() / 2], samples.back()};
    sheet.advance(steps_a_sample);
    samples.push_back(sheet.state());
  }
  // A cell that has fallen below its rest is given the time to come back.
  const auto length = static_cast<double>(samples.size());
  for (int rest = 0; rest < rest_share * length || (sheet.level() < -0.05 && rest < 4 * length); ++rest) {
    sheet.advance(steps_a_sample);
    samples.push_back(sheet.state());
  }
  if (!std::isfinite(sheet.level())) return {};
  trial.crossings.push_back(std::move(crossing));
  return samples;
}

TrialBeats run_two_beats(const CellModel& model, double beat_length, double rest_share) {
  const FieldSet& fields = model.fields;
  TrialBeats trial;
  for (const double rest : fields.rest) {
    trial.ranges.push_back({rest, rest});
    trial.last_beat.push_back({rest});
  }
  TinySheet sheet(model);
  const int steps_a_sample = static_cast<int>(std::clamp(beat_length / samples_a_beat / model.settings.dt, 1.0, 1e5));
  for (int beat = 0; beat < 2; ++beat) {
    const auto samples = run_beat(sheet, fields.centre_e, steps_a_sample, rest_share, trial);
    if (samples.empty()) break;
    for (int state = 0; state < fields.size(); ++state) {
      std::vector<double>& values = trial.last_beat[state];
      values.clear();
      for (const std::vector<double>& sample : samples) values.push_back(sample[state]);
      const auto [low, high] = std::ranges::minmax(values);
      trial.ranges[state] = {std::min(trial.ranges[state].from, low), std::max(trial.ranges[state].to, high)};
    }
  }
  return trial;
}

}  // namespace

TrialBeats run_trial_beats(const CellModel& model, double beat_length) {
  TrialBeats trial;
  // Some cells need far longer to recover than their potential does.
  for (const double rest_share : {0.3, 1.0, 3.0}) {
    trial = run_two_beats(model, beat_length, rest_share);
    if (trial.crossings.size() != 1) break;
  }
  return trial;
}

void choose_recovery_variable(const TrialBeats& trial, FieldSet& fields) {
  fields.recovery = fields.size() == 1 ? 0 : fields.potential == 0 ? 1 : 0;
  const double rest = fields.rest[fields.recovery];
  fields.recovery_span = {rest, rest + std::max(std::abs(rest), 1.0)};
  if (trial.crossings.empty()) return;

  const TrialBeats::Crossing &slow = trial.crossings.front(), &fast = trial.crossings.back();
  double best = -HUGE_VAL;
  for (int state = 0; state < fields.size(); ++state) {
    const Span range = trial.ranges[state];
    const bool hardly_moves = !(range.width() > 0.05 * std::max(std::abs(range.from), std::abs(range.to)));
    if (state == fields.potential || hardly_moves) continue;
    const Span span = slow.back[state] > slow.front[state] ? range : Span{range.to, range.from};
    const auto shares = [&](auto side) {
      return std::minmax({span.share_of((slow.*side)[state]), span.share_of((fast.*side)[state])});
    };
    const double front = shares(&TrialBeats::Crossing::front).second;
    const double back = shares(&TrialBeats::Crossing::back).first;
    // A spiral's beats may be much shorter, so the state should be at the back's value long before the back comes.
    const double score = back - front - 3 * std::abs(back - shares(&TrialBeats::Crossing::middle).first);
    if (score <= best) continue;
    best = score;
    fields.recovery = state;
    fields.recovery_span = span;
    fields.centre_r = static_cast<float>(std::lerp(back, front, 0.2));
  }
}

}  // namespace rotor::cardiac
