#pragma once

namespace rotor::improve {

// An evolved kernel's first argument.
template <class Real>
struct Arrays {
  const Real* e;
  const Real* r;
  const unsigned char* scar;
  Real* e_next;
  Real* r_next;
  int n;
  int pitch;
};

}  // namespace rotor::improve
