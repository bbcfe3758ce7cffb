#pragma once

#include "app/panels/heart/heart.hpp"

namespace rotor::app::heart {

// A slider for the diffusion and for each constant of a model that runs from its equations.
void draw_constants(Heart& heart, const cardiac::Dynamics& model);

}  // namespace rotor::app::heart
