#pragma once

#include "app/lecture/lecture.hpp"

namespace rotor::app::lecture {

// The open lecture's caption, with its place and buttons to go back and on. `large` is for the back of the hall.
void draw_caption(Lecture& lecture, ui::Rect where, bool large);
void draw_lecture_menu(Lecture& lecture, Services& services, const std::string& front, float width);

}  // namespace rotor::app::lecture
