#pragma once

#include "app/panels/heart/heart.hpp"

namespace rotor::app::heart {

// What to watch and try, the tip count, the ECG, the probes and the phase plane.
void draw_physiology_column(Heart& heart, ui::Rect where);

}  // namespace rotor::app::heart
