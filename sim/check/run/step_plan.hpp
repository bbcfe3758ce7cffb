#pragma once

#include "sim/check/run/version.hpp"

// A step spelled out, so that the emulator and the GPU get the very same launches.
namespace rotor::check {

struct Argument {
  int array = -1;  // as a Quantity, if it is one
  std::vector<std::uint8_t> bytes;
  std::string variable;  // the symbol that it is written to, if it is no parameter
};

struct Call {
  int launch = 0;  // among the version's
  std::string symbol;
  emulator::LaunchShape shape;
  std::vector<Argument> arguments;
};

struct StepPlan {
  int n = 0;
  cardiac::Precision precision{};
  bool mirrors_once = false;  // Rotor fills the ghost cells before the first step
  bool mirrors_always = false;
  std::vector<Call> calls;
};

StepPlan plan_step(const Version& version, BlockShape block, int n, const cardiac::Scheme& scheme);
// As in "it is launched with ...".
const char* describe(Coverage coverage);

}  // namespace rotor::check
