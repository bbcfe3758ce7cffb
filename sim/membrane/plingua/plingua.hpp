#pragma once

#include "sim/membrane/model.hpp"
#include "sim/membrane/source.hpp"

namespace rotor::membrane {

// Runs the `main` of a P-Lingua text and returns the system it describes. The language is in docs/plingua.md.
Model read_plingua(const Source& source);

}  // namespace rotor::membrane
