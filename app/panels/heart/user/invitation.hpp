#pragma once

#include "app/panels/heart/heart.hpp"

// The ways to come by a .cu file.
namespace rotor::app::heart {

void open_planted_bugs(Heart& heart);
// Fills the card that it is called in.
void draw_invitation(Heart& heart);
// In one row.
void draw_file_buttons(Heart& heart);

}  // namespace rotor::app::heart
