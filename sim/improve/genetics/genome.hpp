#pragma once

#include "sim/improve/genetics/grammar.hpp"
#include "sim/improve/genetics/switches.hpp"

namespace rotor::improve {

// As it is made, this is v4.
struct Genome {
  Switches switches = starting_switches();
  std::vector<Patch> patches;

  std::vector<Edit> edits() const { return Grammar::of_subject().edits(patches); }
  std::string body() const { return edited(Grammar::of_subject().source(), edits()); }
  bool operator==(const Genome&) const = default;
};

}  // namespace rotor::improve
