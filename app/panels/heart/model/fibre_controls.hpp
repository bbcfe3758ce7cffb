#pragma once

#include "app/panels/heart/heart.hpp"

namespace rotor::app::heart {

// One slider, and those for their direction once the fibres make a difference.
void draw_fibre_controls(Heart& heart);

}  // namespace rotor::app::heart
