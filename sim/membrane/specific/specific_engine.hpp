#pragma once

#include "sim/membrane/engine.hpp"

namespace rotor::membrane {

constexpr std::size_t min_batch_size = 64;

std::size_t specific_bytes_per_membrane(const Problem& problem);

// A family's own engine, with room for `cells` membranes besides the first. Its rules are code, and it has no selection
// phase: it makes the choices that source order makes on the generic engine. Cells that are independent and do not
// fit in `options.memory` run in batches.
std::unique_ptr<Engine> make_specific_engine(const SharedProblem& problem, const EngineOptions& options,
                                             std::size_t cells);

}  // namespace rotor::membrane
