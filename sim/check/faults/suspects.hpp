#pragma once

#include "sim/check/faults/detector.hpp"

namespace rotor::check {

// Whether it is a fault only if the result depends on it.
bool may_be_harmless(const Suspect& suspect);
// In words. `spoiled` are the cells of the result that depend on it.
Finding finding_of(const Suspect& suspect, const Version& version, BlockShape block, int n, std::vector<Cell> spoiled);
Finding finding_of(const emulator::Fault& fault, const Version& version, int launch, BlockShape block, int n);

}  // namespace rotor::check
