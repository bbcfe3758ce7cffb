#pragma once

#include "sim/membrane/plingua/syntax.hpp"
#include "sim/membrane/variables.hpp"

namespace rotor::membrane::plingua {

// Runs a program's `main`, which declares its system to the builder. Refuses a setting that the program does not use.
std::vector<Variable> run_program(const Source& source, const Program& program, const ModelSettings& settings,
                                  Builder& builder);

}  // namespace rotor::membrane::plingua
