#pragma once

#include <vector>

namespace rotor::cell {

// A value of `pace`, which the model multiplies by its own amplitude, and how long it lasts.
struct Pulse {
  double level = 1;
  double length = 0;
};

// A row of a [[protocol]] section.
struct PulseTrain {
  Pulse pulse;
  double start = 0;
  double period = 0;  // 0 for once
  double count = 0;   // 0 for ever
};

struct TimedPulse {
  Pulse pulse;
  double start = 0;
};

using Protocol = std::vector<PulseTrain>;

// The earliest pulses whose level is not 0, in order. There may be fewer than asked for.
std::vector<TimedPulse> first_pulses(const Protocol& protocol, int count);

}  // namespace rotor::cell
