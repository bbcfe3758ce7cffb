#include "sim/cardiac/live/restitution.hpp"

#include "sim/cardiac/kernels/cpu_options.hpp"
#include "sim/cardiac/live/beats.hpp"
#include "sim/cardiac/model/cell_model.hpp"
#include "sim/cardiac/simulation/simulation.hpp"

namespace rotor::cardiac {
namespace {

Scenario small_sheet(Scenario scenario) {
  const double usual_dx = scenario.model ? scenario.model->cell->settings.dx / 2 : Scenario{}.dx();
  const double dx = std::max(scenario.dx(), usual_dx);
  scenario.anatomy.reset();
  scenario.fibres = {};
  scenario.cpu_n.reset();
  scenario.n = 24;
  scenario.length = scenario.n * dx;
  scenario.start = Scenario::Start::rest;
  scenario.scars.clear();
  scenario.stimuli.clear();
  scenario.probes = {{0.75, 0.5}};
  return scenario;
}

class Experiment {
 public:
  Experiment(const Scenario& scenario, std::stop_token stop)
      : simulation_(small_sheet(scenario), Setup{"cpu"}.with(threads_option, 1)),
        scale_(scenario.scales().time),
        stop_(std::move(stop)) {}

  Simulation& simulation() { return simulation_; }
  void stimulate() { simulation_.stimulate(Shape::box({0, 0}, {0.2, 1})); }

  // Stimulates the left edge at that time, and runs until the beat has ended at the probe.
  std::optional<Beat> beat_at(double time) {
    while (simulation_.time() < time && !stop_.stop_requested()) simulation_.advance(1000, time);
    stimulate();
    std::vector<Sample> samples;
    for (int look = 1; look <= 150 && !stop_.stop_requested(); ++look) {
      while (simulation_.time() < time + 2 * scale_ * look) {
        simulation_.advance(LLONG_MAX, simulation_.time() + 0.05 * scale_);
        samples.push_back(sample_of(simulation_.time(), simulation_.signals(), 1));
      }
      const std::vector<Beat> beats = find_beats(samples, 0, simulation_.scenario());
      if (!beats.empty() && beats.front().apd) return beats.front();
      if (beats.empty() && look > 15) break;
    }
    return std::nullopt;
  }

 private:
  Simulation simulation_;
  double scale_;
  std::stop_token stop_;
};

}  // namespace

double RestitutionCurve::slope_at(std::size_t point) const {
  return (points[point - 1].apd - points[point].apd) / (points[point - 1].interval - points[point].interval);
}

std::optional<double> RestitutionCurve::steepest_slope() const {
  std::optional<double> steepest;
  for (std::size_t i = 1; i < points.size(); ++i) steepest = std::max(steepest.value_or(-HUGE_VAL), slope_at(i));
  return steepest;
}

std::optional<double> RestitutionCurve::steep_below() const {
  const auto middle = [this](std::size_t i) { return (points[i - 1].interval + points[i].interval) / 2; };
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (slope_at(i) <= 1) continue;
    if (i == 1) return points[0].interval;
    return std::lerp(middle(i - 1), middle(i), (1 - slope_at(i - 1)) / (slope_at(i) - slope_at(i - 1)));
  }
  return std::nullopt;
}

RestitutionCurve measure_restitution(const Scenario& scenario, const std::stop_token& stop,
                                     const std::function<void(const RestitutionCurve&)>& on_progress) {
  Experiment experiment(scenario, stop);
  Simulation& simulation = experiment.simulation();
  // A rest of more than the beat's own length suits most models; the others are given more.
  double paced_at = 0, apd = 0, ended = 0, even_rest = 1.5;
  std::optional<Checkpoint> before_last;
  for (int beats = 0; beats < 2;) {
    before_last = simulation.checkpoint(host_backend());
    const double time = paced_at + (1 + even_rest) * apd;
    const std::optional<Beat> even = experiment.beat_at(time);
    if (stop.stop_requested()) return {};
    if (!even && (beats == 0 || even_rest > 10))
      refuse("no restitution can be measured: a beat does not cross a sheet of this tissue and end");
    if (!even) {
      simulation.return_to(*before_last);
      even_rest *= 3;
      continue;
    }
    ++beats;
    paced_at = time;
    apd = even->apd.value_or(0);
    ended = even->time + apd;
  }
  // The stimulated edge recovers before the probe does, so the earliest beats start while this one is still there.
  simulation.return_to(before_last.value());
  simulation.advance(LLONG_MAX, paced_at);
  experiment.stimulate();
  simulation.advance(LLONG_MAX, paced_at + 0.8 * apd);
  const Checkpoint start = simulation.checkpoint(host_backend());

  RestitutionCurve curve;
  const double closest = 0.01 * apd;
  double last_rest = even_rest * apd, step = 0;
  while (last_rest - step > -0.2 * apd && !stop.stop_requested()) {
    const double rest = last_rest - step;
    simulation.return_to(start);
    const std::optional<Beat> early = experiment.beat_at(paced_at + apd + rest);
    if (!early) {
      // Closes in on the earliest beat that still travels.
      step /= 2;
      if (step < 2 * closest) break;
      continue;
    }
    last_rest = rest;
    step = std::clamp(0.25 * rest, 1.5 * closest, curve.points.empty() ? HUGE_VAL : std::max(step, 1.5 * closest));
    const double interval = early->time - ended;
    // The earliest waves are so slow that they arrive no sooner.
    if (!curve.points.empty() && interval > curve.points.back().interval - closest / 2) break;
    curve.points.push_back({interval, early->apd.value()});
    if (on_progress) on_progress(curve);
  }
  return curve;
}

}  // namespace rotor::cardiac
