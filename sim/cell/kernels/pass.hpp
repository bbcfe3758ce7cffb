#pragma once

namespace rotor::cell {

// What a launch is told besides the arrays and the uniform values. Both the host and
// NVRTC compile this.
template <class Real>
struct Pass {
  const unsigned char* scar;   // may be null
  const unsigned char* paced;  // may be null
  double time;
  double dt;
  Real alpha;
  Real pace;
  int n;
  int pitch;
  int steps;
};

}  // namespace rotor::cell
