#include "sim/cell/pacing.hpp"

#include <algorithm>

#include "support/flush_denormals.hpp"

namespace rotor::cell {
namespace {

constexpr double beyond_any_state = 1e30;

}  // namespace

double pace_during(const TimedPulse& pulse, double time, double dt) {
  const double overlap = std::min(time + dt, pulse.start + pulse.pulse.length) - std::max(time, pulse.start);
  const double share = overlap / dt;
  // Rounding in the times must not look like a stimulus to a model that asks whether pace > 0.
  return share < 1e-6 ? 0 : share > 1 - 1e-6 ? pulse.pulse.level : share * pulse.pulse.level;
}

Beat analyse_beat(std::span<const double> trace, double dt) {
  const auto top = std::ranges::max_element(trace);
  Beat beat{trace.front(), *top};
  const double level = beat.peak - 0.9 * (beat.peak - beat.rest);
  const auto up = std::ranges::find_if(trace, [&](double value) { return value >= level; });
  const auto down = std::find_if(top, trace.end(), [&](double value) { return value < level; });
  if (up == trace.begin() || up == trace.end() || down == trace.end()) return beat;
  const auto crossing = [&](auto after) { return (after - trace.begin()) - (*after - level) / (*after - after[-1]); };
  beat.apd90 = (crossing(down) - crossing(up)) * dt;
  return beat;
}

PacedCell::PacedCell(const Model& model, std::span<const double> constants, double dt, std::stop_token stop)
    : potential_(model.require_potential()), dt_(dt), cell_(model, constants, dt), stop_(std::move(stop)) {}

bool PacedCell::blew_up() {
  return !std::ranges::all_of(cell_.states(), [](double value) { return std::abs(value) < beyond_any_state; });
}

std::vector<double> PacedCell::record(const TimedPulse& pulse, double end, double enough_rise, double jump) {
  if ((end - time()) / dt_ > max_steps_per_beat)
    refuse("a beat of {:g} takes over {:.0f} steps of {:g}; shorten the cycle or lengthen dt", end - time(),
           max_steps_per_beat, dt_);
  const FlushDenormals flush;
  std::vector<double> trace{potential()};
  potential() += jump;
  for (double peak = trace[0]; time() < end - dt_ / 2;) {
    cell_.step(pace_during(pulse, time(), dt_));
    trace.push_back(potential());
    peak = std::max(peak, potential());
    const double rise = peak - trace[0];
    if (rise >= enough_rise && potential() < peak - 0.95 * rise) break;
    if (trace.size() % 64 == 0 && (stopped() || blew_up())) break;
  }
  return trace;
}

}  // namespace rotor::cell
