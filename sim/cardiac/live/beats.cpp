#include "sim/cardiac/live/beats.hpp"

#include <cmath>

namespace rotor::cardiac {
namespace {

constexpr double begin_level = 0.5, end_level = 0.1;
constexpr double rearm_level = 0.3;  // so that a notch in the plateau is no new beat

// When a share of the span passed a level between two samples.
double crossing_time(const Sample& before, const Sample& after, double old_share, double share, double level) {
  return std::lerp(before.time, after.time, (level - old_share) / (share - old_share));
}

// The upstroke at one of the points around a probe that is nearest to the probe's own, at samples[at].
std::optional<double> upstroke_near(std::span<const Sample> samples, std::ptrdiff_t at, int probe, int side, Span span,
                                    double reach) {
  for (std::ptrdiff_t away = 0;; ++away) {
    bool within_reach = false;
    for (const std::ptrdiff_t i : {at - away, at + away}) {
      if (i < 1 || i >= std::ssize(samples) || std::abs(samples[i].time - samples[at].time) > reach) continue;
      within_reach = true;
      const double before = span.share_of(samples[i - 1].around[probe][side]);
      const double after = span.share_of(samples[i].around[probe][side]);
      if (before < begin_level && after >= begin_level)
        return crossing_time(samples[i - 1], samples[i], before, after, begin_level);
    }
    if (!within_reach) return std::nullopt;
  }
}

// One over the gradient of the activation time.
std::optional<double> velocity_at(std::span<const Sample> samples, std::ptrdiff_t at, int probe,
                                  const Scenario& scenario, double reach) {
  std::array<double, 4> times{};
  for (int side = 0; side < 4; ++side) {
    const std::optional<double> time = upstroke_near(samples, at, probe, side, scenario.fields().potential_span, reach);
    if (!time) return std::nullopt;
    times[side] = *time;
  }
  const double delay = std::hypot(times[1] - times[0], times[3] - times[2]);
  // A shock, or two waves that meet here, has no speed.
  if (delay < samples[at].time - samples[at - 1].time) return std::nullopt;
  return 2 * probe_reach * scenario.length / delay;
}

}  // namespace

std::vector<Beat> find_beats(std::span<const Sample> samples, int probe, const Scenario& scenario) {
  const Span span = scenario.fields().potential_span;
  std::vector<Beat> beats;
  double ended = NAN;
  bool armed = false, beating = false;
  for (std::ptrdiff_t i = 1; i < std::ssize(samples); ++i) {
    const Sample &before = samples[i - 1], &after = samples[i];
    const double old_share = span.share_of(before.e[probe]), share = span.share_of(after.e[probe]);
    if (std::isnan(old_share + share) || after.time - before.time > max_sample_gap * scenario.scales().time) {
      armed = beating = false;
      ended = NAN;
      continue;
    }
    armed |= old_share < rearm_level;
    if (armed && share >= begin_level) {
      // Further from this upstroke, one nearby may belong to another wave.
      const double reach =
          std::min(30 * scenario.scales().time, beats.empty() ? HUGE_VAL : (after.time - beats.back().time) / 3);
      Beat& beat = beats.emplace_back(Beat{crossing_time(before, after, old_share, share, begin_level)});
      if (!std::isnan(ended)) beat.interval = beat.time - ended;
      beat.velocity = velocity_at(samples, i, probe, scenario, reach);
      ended = NAN;
      armed = false;
      beating = true;
    } else if (beating && share < end_level) {
      ended = crossing_time(before, after, old_share, share, end_level);
      beats.back().apd = ended - beats.back().time;
      beating = false;
    }
  }
  return beats;
}

}  // namespace rotor::cardiac
