#pragma once

#include <functional>

#include "app/ui/widget_rects.hpp"

// How a panel divides its room.
namespace rotor::app::ui {

// A child window at a place on the screen: a rounded card that scrolls if it must, or a bare area.
void card(const char* id, Rect where, const std::function<void()>& contents);
void area(const char* id, Rect where, const std::function<void()>& contents);
// Of a card that holds this much without scrolling.
float card_height(float contents);

// Cut a piece and the usual gap off one side of `rest`, and return the piece.
Rect cut_left(Rect& rest, float width);
Rect cut_right(Rect& rest, float width);
Rect cut_top(Rect& rest, float height);
Rect cut_bottom(Rect& rest, float height);
// The column of controls, which is in the same place in every panel.
Rect cut_controls(Rect& rest);

}  // namespace rotor::app::ui
