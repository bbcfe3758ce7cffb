#pragma once

#include "sim/improve/evaluation/evaluator.hpp"
#include "sim/improve/genetics/subject.hpp"
#include "sim/improve/record.hpp"

namespace rotor::improve {

// Drops each patch, and puts back each switch, that is not worth keeping.
Genome minimise(const Genome& genome, const Subject& subject, FitnessEvaluator& evaluator);

// Times the finalists again, then minimises and validates them, fastest first, until one passes. If none does, their
// switches alone are tried.
std::optional<Winner> choose_winner(std::vector<Genome> finalists, const Subject& subject, FitnessEvaluator& evaluator,
                                    std::vector<std::string>& rejections);

}  // namespace rotor::improve
