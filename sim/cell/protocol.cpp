#include "sim/cell/protocol.hpp"

#include <algorithm>

namespace rotor::cell {

std::vector<TimedPulse> first_pulses(const Protocol& protocol, int count) {
  std::vector<TimedPulse> pulses;
  for (const PulseTrain& train : protocol) {
    if (train.pulse.level == 0) continue;
    const double repeats = train.period == 0 ? 1 : train.count == 0 ? count : std::min<double>(train.count, count);
    for (int i = 0; i < repeats; ++i) pulses.push_back({train.pulse, train.start + i * train.period});
    std::ranges::sort(pulses, {}, &TimedPulse::start);
    if (std::ssize(pulses) > count) pulses.resize(count);
  }
  return pulses;
}

}  // namespace rotor::cell
