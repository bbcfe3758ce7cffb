#pragma once

#include "sim/cardiac/model/scenario.hpp"
#include "sim/cardiac/tissue/tissue.hpp"

namespace rotor::cardiac {

// What a crossed start excites, and what it makes refractory.
std::array<Shape, 2> crossed_halves(const Scenario& scenario);

// Puts a scenario's first wave on a resting tissue that has no scar.
void lay_out_wave(const Scenario& scenario, Tissue& tissue);

}  // namespace rotor::cardiac
