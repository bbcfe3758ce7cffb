#include "sim/cardiac/model/scenario.hpp"

#include <algorithm>
#include <cmath>

namespace rotor::cardiac {

double Stimulus::next_after(double time) const {
  if (at > time) return at;
  if (every == 0) return HUGE_VAL;
  // Starting one beat early makes the answer independent of how the division rounds.
  double beat = std::max(std::floor((time - at) / every) - 1, 0.0);
  while (at + beat * every <= time) ++beat;
  return at + beat * every;
}

}  // namespace rotor::cardiac
