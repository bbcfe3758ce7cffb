#pragma once

#include "app/panels/heart/heart.hpp"

namespace rotor::app::heart {

// The buttons that every panel has, and the timeline for rewinding.
void draw_transport(Heart& heart, ui::Rect where);
void draw_pace_controls(Heart& heart);

}  // namespace rotor::app::heart
