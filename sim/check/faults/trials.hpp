#pragma once

#include <stop_token>

#include "sim/check/run/version.hpp"

namespace rotor::check {

struct Trial {
  BlockShape block;
  int n;
};

// Around the multiples of each of the version's blocks, and the assignment's 200. Given sizes take the place of those.
std::vector<Trial> trials_for(const Version& version, const std::vector<int>& sizes = {});
// The few that show most faults of one shape.
std::vector<Trial> quick_trials(BlockShape block);

enum class Until { first_fault, end };
// Runs them in the emulator against `serial`. Faults come first, then notes. Throws Stopped.
std::vector<Finding> run_trials(const Version& version, const std::vector<Trial>& trials, Until until,
                                const std::stop_token& stop = {});

// Whether it passes the quick trials with this shape.
bool allows(const Version& version, BlockShape block, const std::stop_token& stop = {});

}  // namespace rotor::check
