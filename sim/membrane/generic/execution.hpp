#pragma once

#include "sim/membrane/generic/selection.hpp"

namespace rotor::membrane {

// The second phase of a step: writes to `next` what the selection makes of `now`.
// Throws LimitReached if a count would overflow or the work would take more than `memory` bytes.
void execute(const Model& model, const RuleIndex& index, const Configuration& now, const Selection& selection,
             std::size_t memory, Configuration& next);

}  // namespace rotor::membrane
