#include "sim/cell/settings.hpp"

#include <algorithm>
#include <charconv>

#include "sim/cell/pacing.hpp"

namespace rotor::cell {
namespace {

// In ms and mm, for a file that gives none.
constexpr double usual_diffusion = 0.1, usual_dx = 0.25, usual_dt = 0.05, usual_cycle = 1000, usual_pulse_length = 2;
constexpr double shortest_dt = 1e-4;
// A beat has settled when the next shorter step changes it by less than this.
constexpr double apd_tolerance = 0.0025, peak_tolerance = 0.03;
constexpr double diffusion_margin = 0.8;

std::optional<double> header_number(const Model& model, const std::string& key, bool positive = true) {
  const auto entry = model.meta.find(key);
  if (entry == model.meta.end()) return {};
  const std::string& text = entry->second;
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value) || (positive && value <= 0))
    refuse("{}: \"{}:\" must be followed by a number{}, not '{:.40}'", model.name, key, positive ? " above 0" : "",
           text);
  return value;
}

// Steps are 1, 2 or 5 times a power of ten, so that they read well.
double next_shorter(double dt) {
  const double decade = std::pow(10, -std::floor(std::log10(dt * 0.99)));
  const double digits = dt * 0.99 * decade;
  return (digits >= 5 ? 5 : digits >= 2 ? 2 : 1) / decade;
}

// The height of an action potential, roughly.
double usual_amplitude(const Model& model) {
  const Variable& potential = model.states[*model.potential];
  if (potential.unit == "V") return 0.1;
  return potential.unit == "mV" || potential.value < -20 ? 100 : 1;
}

class FirstBeat {
 public:
  FirstBeat(const Model& model, std::span<const double> constants, const Pulse& pulse, double longest,
            std::stop_token stop)
      : model_(model), constants_(constants), pulse_(pulse), longest_(longest), stop_(std::move(stop)) {}

  // Nothing if it blows up. A cell that its pulse does not excite has its potential raised instead, as by a click.
  std::optional<Beat> operator()(double dt) {
    const double amplitude = usual_amplitude(model_);
    for (;; by_pulse_ = false) {
      PacedCell cell(model_, constants_, dt, stop_);
      const std::vector<double> trace = by_pulse_ ? cell.record({pulse_}, longest_, amplitude / 2)
                                                  : cell.record({}, longest_, amplitude / 2, 0.8 * amplitude);
      if (cell.blew_up()) return {};
      const Beat beat = analyse_beat(trace, dt);
      if (!by_pulse_ || beat.peak - beat.rest > amplitude / 2 || cell.stopped()) return beat;
    }
  }

 private:
  const Model& model_;
  std::span<const double> constants_;
  Pulse pulse_;
  double longest_;
  std::stop_token stop_;
  bool by_pulse_ = model_.has_stimulus;
};

bool agree(const Beat& coarse, const Beat& fine) {
  if (std::abs(coarse.peak - fine.peak) > peak_tolerance * (fine.peak - fine.rest)) return false;
  if (!coarse.apd90 || !fine.apd90) return coarse.apd90 == fine.apd90;
  return std::abs(*coarse.apd90 / *fine.apd90 - 1) < apd_tolerance;
}

TissueSettings written_settings(const Model& model, const GivenSettings& given) {
  const double ms = 1 / model.milliseconds_per_time_unit();
  TissueSettings settings;
  settings.diffusion = given.diffusion.value_or(header_number(model, "diffusion").value_or(usual_diffusion / ms));
  settings.dx = given.dx.value_or(header_number(model, "dx").value_or(usual_dx));
  settings.dt = given.dt.value_or(header_number(model, "dt").value_or(usual_dt * ms));

  const std::vector<TimedPulse> pulses = first_pulses(model.protocol, 2);
  if (model.has_stimulus) settings.pulse = pulses.empty() ? Pulse{1, usual_pulse_length * ms} : pulses[0].pulse;
  const bool repeats = pulses.size() == 2 && pulses[1].start > pulses[0].start;
  settings.cycle = repeats ? pulses[1].start - pulses[0].start : usual_cycle * ms;

  const std::string& unit = model.states[*model.potential].unit;
  settings.millivolts_per_unit = header_number(model, "mv_per_unit")
                                     .value_or(unit == "mV"  ? 1
                                               : unit == "V" ? 1000
                                                             : 0);
  settings.millivolts_at_zero = header_number(model, "mv_at_zero", false).value_or(0);
  return settings;
}

}  // namespace

std::optional<TissueSettings> choose_settings(const Model& model, std::span<const double> constants,
                                              const GivenSettings& given, const std::stop_token& stop) {
  model.require_potential();
  TissueSettings settings = written_settings(model, given);
  double& dt = settings.dt;
  if (!given.dt) {
    const double limit = diffusion_margin * diffusion_step_limit(settings.diffusion, settings.dx);
    if (!(limit > 1e-100)) refuse("{}: diffusion is too fast for any step at dx = {:g}", model.name, settings.dx);
    if (dt > limit) dt = next_shorter(limit * 1.02);
  }
  // A file may pace faster than its cell recovers, or with long pauses.
  const double ms = 1 / model.milliseconds_per_time_unit();
  const double longest_beat =
      model.time_unit.empty() ? settings.cycle : std::clamp(settings.cycle, usual_cycle * ms, 5 * usual_cycle * ms);
  const double shortest = std::max(std::min(shortest_dt * ms, dt / 10), 1.1 * longest_beat / max_steps_per_beat);

  FirstBeat first_beat(model, constants, settings.pulse, longest_beat, stop);
  std::optional<Beat> beat = first_beat(dt);
  while (!given.dt && next_shorter(dt) >= shortest * 0.99 && !stop.stop_requested()) {
    const std::optional<Beat> finer = first_beat(next_shorter(dt));
    if (beat && finer && agree(*beat, *finer)) break;
    dt = next_shorter(dt);
    beat = finer;
  }
  if (stop.stop_requested()) return {};
  if (!beat) {
    refuse("{} blows up in its first beat {} dt = {:g}", model.name, given.dt ? "with" : "with every step down to", dt);
  }
  settings.rest = beat->rest;
  settings.peak = beat->peak;
  settings.apd90 = beat->apd90;
  settings.threshold = header_number(model, "threshold", false).value_or(beat->rest + 0.45 * (beat->peak - beat->rest));
  return settings;
}

}  // namespace rotor::cell
