#pragma once

#include "sim/flow/trace.hpp"

namespace rotor::flow {

// What several GPUs like the one at hand should reach. It is worked out, not measured.
struct Prediction {
  int gpus;
  double task_seconds;     // one strip's pass with a whole GPU to itself
  std::size_t halo_bytes;  // that the busiest GPU takes in for a pass
  double halo_seconds;
  double cells_per_second;
};

// The median time that a byte took, in the copies of halos between the host and the GPU in a trace with a CPU strip.
double link_seconds_per_byte(const Trace& with_cpu_strip);

// From a trace whose strips took turns on one whole GPU, for as many GPUs as it has strips. It is cautious: each halo
// goes through the host, crossing the link twice, one after the other, and nothing is computed meanwhile.
Prediction predict(const Trace& in_turns, double link_seconds_per_byte);

}  // namespace rotor::flow
