#pragma once

#include <imgui.h>

#include <string_view>

namespace rotor::app::ui {

// One line of C++ or CUDA in colour, with its top left corner at `at`. The in(), out() and inout() of a task stand out.
void draw_highlighted(std::string_view line, ImVec2 at, float size);

}  // namespace rotor::app::ui
