#pragma once

#include "sim/improve/genetics/grammar.hpp"
#include "sim/improve/genetics/switches.hpp"

namespace rotor::improve {

// As it is made, this is v4.
struct Genome {
  Switches switches = starting_switches();
  std::vector<Patch> patches;

  bool operator==(const Genome&) const = default;
};

}  // namespace rotor::improve
