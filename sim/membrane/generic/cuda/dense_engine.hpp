#pragma once

#include "sim/membrane/engine.hpp"

namespace rotor::membrane {

// The generic engine on the GPU. Every membrane has a count for every symbol, and all memory is taken at the start:
// for `membranes` of them or, if that is 0, for as many as the model may come to have.
std::unique_ptr<Engine> make_dense_engine(const SharedProblem& problem, const EngineOptions& options,
                                          std::size_t membranes);

}  // namespace rotor::membrane
