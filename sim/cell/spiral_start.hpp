#pragma once

#include "sim/cell/settings.hpp"

namespace rotor::cell {

// For benchmarks and tests: an array for each state, in which one beat is wound around the centre of an n x n sheet. It
// curls into a spiral if there is room, and has cells in every phase.
std::vector<std::vector<double>> spiral_start(const Model& model, const TissueSettings& settings, int n, int pitch);

}  // namespace rotor::cell
