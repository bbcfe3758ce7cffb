#include "sim/cell/measure.hpp"

#include <algorithm>

#include "sim/cell/cpu/block_runner.hpp"
#include "sim/cell/pacing.hpp"
#include "support/flush_denormals.hpp"

namespace rotor::cell {
namespace {

void report(const Experiment& experiment, double fraction) {
  if (experiment.progress) experiment.progress(fraction);
}

[[noreturn]] void refuse_blow_up(const Experiment& experiment, double time) {
  refuse("{} blew up by t = {:g} with dt = {:g}; try a shorter step", experiment.model.name, time,
         experiment.settings.dt);
}

PacedCell make_cell(const Experiment& experiment) {
  return {experiment.model, experiment.constants, experiment.settings.dt, experiment.stop};
}

std::vector<double> record(const Experiment& experiment, PacedCell& cell, const TimedPulse& pulse, double end) {
  std::vector<double> trace = cell.record(pulse, end);
  if (cell.blew_up()) refuse_blow_up(experiment, cell.time());
  return trace;
}

void check_cycle(const Experiment& experiment, double cycle) {
  experiment.model.require_stimulus();
  const double shortest = std::max(experiment.settings.pulse.length, experiment.settings.dt);
  if (!(cycle > shortest))
    refuse("the cycle must be longer than the pulse and the step, so over {:g}, not {:g}", shortest, cycle);
}

// Each runs from the lowest potential before an upstroke to the lowest before the next.
std::vector<Beat> spontaneous_beats(const Experiment& experiment, int count) {
  constexpr int longest_pause = 5;  // in cycles
  const TissueSettings& settings = experiment.settings;
  PacedCell cell = make_cell(experiment);
  std::vector<Beat> beats;
  std::vector<double> trace;  // since the last upstroke but one
  const auto next_upstroke = [&](auto from) {
    return std::adjacent_find(from, trace.end(),
                              [&](double a, double b) { return a < settings.threshold && b >= settings.threshold; });
  };
  for (int pause = 0; std::ssize(beats) < count && pause < longest_pause && !cell.stopped();) {
    const auto first = next_upstroke(trace.begin());
    const auto second = first == trace.end() ? first : next_upstroke(first + 1);
    if (second == trace.end()) {
      const std::vector<double> more = record(experiment, cell, {}, cell.time() + settings.cycle);
      trace.insert(trace.end(), more.begin() + (trace.empty() ? 0 : 1), more.end());
      ++pause;
      continue;
    }
    const auto start = std::min_element(trace.begin(), first + 1), end = std::min_element(first + 1, second + 1);
    beats.push_back(analyse_beat({start, end + 1}, settings.dt));
    trace.erase(trace.begin(), end);
    pause = 0;
    report(experiment, static_cast<double>(beats.size()) / count);
  }
  return beats;
}

std::vector<double> restitution_cycles(const Experiment& experiment, std::optional<double> first) {
  const Model& model = experiment.model;
  const double longest =
      model.time_unit.empty() ? experiment.settings.cycle : 1000 / model.milliseconds_per_time_unit();
  std::vector<double> cycles{first.value_or(longest)};
  // In thousandths of the longest; the curve is steepest at the end.
  for (int share = 1000; share >= 50; share -= share > 600   ? 200
                                               : share > 400 ? 100
                                               : share > 300 ? 50
                                               : share > 200 ? 20
                                                             : 10) {
    const double cycle = longest * share / 1000;
    if (cycle < cycles[0] && cycle > experiment.settings.pulse.length) cycles.push_back(cycle);
  }
  return cycles;
}

// A row of cells with closed ends.
class Cable {
 public:
  static constexpr int cells = 200, paced_cells = 10, from = 80, to = 140;

  explicit Cable(const Experiment& experiment)
      : experiment_(experiment),
        settings_(experiment.settings),
        program_(cell_update(experiment.model, true), experiment.model),
        uniforms_(program_.uniforms<double>(experiment.constants, settings_.dt)),
        states_(static_cast<int>(experiment.model.states.size())) {
    runner_.use(program_, uniforms_);
    arrays_.resize(states_ + 2, cells + runner_.kernels.cells);
  }

  // From rest. A pulse of no length stands for raising the potential to its peak.
  std::optional<double> velocity(const Pulse& pulse) {
    for (int i = 0; i < states_; ++i)
      std::fill_n(arrays_[i], cells + runner_.kernels.cells, experiment_.model.states[i].value);
    double* const potential = arrays_[*experiment_.model.potential];
    if (pulse.length == 0) std::fill_n(potential, paced_cells, settings_.peak);
    const FlushDenormals flush;
    const double dt = settings_.dt, threshold = settings_.threshold;
    std::vector<double> arrivals(paced_cells, 0);
    for (std::int64_t steps = 0; !experiment_.stop.stop_requested(); ++steps) {
      const double time = static_cast<double>(steps) * dt;
      if (time > std::max(arrivals.back(), pulse.length) + settings_.cycle / 10) break;
      const std::vector<double> before(potential, potential + cells);
      step(pace_during({pulse}, time, dt), time);
      if (!std::isfinite(potential[arrivals.size()])) refuse_blow_up(experiment_, time);
      for (std::size_t i = arrivals.size(); i <= to && potential[i] >= threshold; ++i) {
        arrivals.push_back(time + dt * (threshold - before[i]) / (potential[i] - before[i]));
        report(experiment_, static_cast<double>(i) / to);
      }
      if (arrivals.size() <= to) continue;
      // Cells that fire by themselves do so all at once.
      const double interval = arrivals[to] - arrivals[from];
      return interval > dt ? std::optional((to - from) * settings_.dx / interval) : std::nullopt;
    }
    return {};
  }

 private:
  void step(double pace, double time) {
    const double* const potential = arrays_[*experiment_.model.potential];
    double *const diffused = arrays_[states_], *const paces = arrays_[states_ + 1];
    const double alpha = settings_.diffusion * settings_.dt / (settings_.dx * settings_.dx);
    for (int i = 0; i < cells; ++i) {
      diffused[i] = potential[i] +
                    alpha * (potential[std::max(i - 1, 0)] + potential[std::min(i + 1, cells - 1)] - 2 * potential[i]);
    }
    std::fill_n(paces, paced_cells, pace);
    runner_.set_time(time);
    for (int first = 0; first < cells; first += runner_.kernels.cells) {
      std::copy_n(diffused + first, runner_.kernels.cells, runner_.diffused());
      runner_.pace() = paces + first;
      for (int i = 0; i < states_; ++i) runner_.output(i) = runner_.state(i) = arrays_[i] + first;
      runner_.run();
    }
  }

  const Experiment& experiment_;
  const TissueSettings& settings_;
  Program program_;
  std::vector<double> uniforms_;
  int states_;
  BlockRunner<double> runner_;
  ArraySet<double> arrays_;
};

}  // namespace

std::vector<Beat> measure_beats(const Experiment& experiment, std::optional<double> cycle, int beats) {
  const TissueSettings& settings = experiment.settings;
  if (cycle) check_cycle(experiment, *cycle);
  const std::vector<TimedPulse> pulses =
      first_pulses(cycle ? Protocol{{settings.pulse, 0, *cycle}} : experiment.model.protocol, beats + 1);
  if (pulses.empty() || !experiment.model.has_stimulus) return spontaneous_beats(experiment, beats);

  PacedCell cell = make_cell(experiment);
  record(experiment, cell, {}, pulses[0].start);
  std::vector<Beat> result;
  for (std::size_t i = 0; i < pulses.size() && std::ssize(result) < beats; ++i) {
    const double end = i + 1 < pulses.size() ? pulses[i + 1].start : pulses[i].start + settings.cycle;
    const std::vector<double> trace = record(experiment, cell, pulses[i], end);
    if (cell.stopped()) break;
    result.push_back(analyse_beat(trace, settings.dt));
    report(experiment, static_cast<double>(result.size()) / beats);
  }
  return result;
}

std::vector<RestitutionPoint> measure_restitution(const Experiment& experiment,
                                                  const std::function<void(const RestitutionPoint&)>& on_point,
                                                  std::optional<double> first_cycle, int beats) {
  if (beats < 2) refuse("restitution needs at least 2 beats at each cycle, not {}", beats);
  const std::vector<double> cycles = restitution_cycles(experiment, first_cycle);
  check_cycle(experiment, cycles[0]);
  const TissueSettings& settings = experiment.settings;
  PacedCell cell = make_cell(experiment);
  std::vector<RestitutionPoint> points;
  double start = 0;
  for (const double cycle : cycles) {
    std::optional<double> previous, last;
    for (int beat = 0; beat < beats; ++beat) {
      const std::vector<double> trace = record(experiment, cell, {settings.pulse, start}, start + cycle);
      if (cell.stopped()) return points;
      start += cycle;
      const Beat measured = analyse_beat(trace, settings.dt);
      previous = std::exchange(last, measured.peak > settings.threshold ? measured.apd90 : std::nullopt);
      report(experiment,
             (static_cast<double>(points.size()) + (beat + 1.0) / beats) / static_cast<double>(cycles.size()));
    }
    if (!previous || !last || std::min(*previous, *last) < std::max(*previous, *last) / 2) break;
    RestitutionPoint point{cycle, cycle - *previous, *last, *previous, {}, std::abs(*last / *previous - 1) > 0.01};
    if (!points.empty() && points.back().diastolic_interval != point.diastolic_interval)
      point.slope = (points.back().apd90 - point.apd90) / (points.back().diastolic_interval - point.diastolic_interval);
    points.push_back(point);
    if (on_point) on_point(point);
  }
  return points;
}

std::optional<double> measure_velocity(const Experiment& experiment) {
  experiment.model.require_potential();
  const TissueSettings& settings = experiment.settings;
  if (const double limit = diffusion_step_limit(settings.diffusion, settings.dx, 1); settings.dt > limit)
    refuse("dt = {:g} is too long for diffusion on this cable: the limit is {:g}", settings.dt, limit);
  Cable cable(experiment);
  // A pulse that is sized for one cell may be too weak for ten that lose current to their neighbours.
  for (const double strength : {1, 2, 4}) {
    if (settings.pulse.length == 0) break;
    if (const auto velocity = cable.velocity({strength * settings.pulse.level, settings.pulse.length})) return velocity;
  }
  return cable.velocity({});
}

}  // namespace rotor::cell
