#pragma once

#include "sim/membrane/problem.hpp"
#include "sim/membrane/source.hpp"

namespace rotor::membrane {

// Runs the `main` of a P-Lingua text and returns the system it describes, untitled. The language is in docs/plingua.md.
Problem read_plingua(const Source& source, const ModelSettings& settings = {});

}  // namespace rotor::membrane
