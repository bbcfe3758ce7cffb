#pragma once

#include <string>

namespace rotor::improve {

enum class Outcome { right, uncompiled, wrong, crashed, timed_out };

struct Verdict {
  Outcome outcome = Outcome::right;
  std::string detail;  // of a failure

  bool right() const { return outcome == Outcome::right; }
};

}  // namespace rotor::improve
