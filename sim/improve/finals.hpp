#pragma once

#include "sim/improve/evaluation/evaluator.hpp"
#include "sim/improve/genetics/genome.hpp"
#include "sim/improve/record.hpp"

namespace rotor::improve {

// Drops each patch, and puts back each switch, that is not worth 1% of the genome's speed.
Genome minimise(const Genome& genome, const Target& target, FitnessEvaluator& evaluator);

// Times the finalists again, then minimises and validates them, fastest first, until one passes. If none does, their
// switches alone are tried.
std::optional<Winner> choose_winner(std::vector<Genome> finalists, const Target& target, FitnessEvaluator& evaluator,
                                    std::vector<std::string>& rejections);

}  // namespace rotor::improve
