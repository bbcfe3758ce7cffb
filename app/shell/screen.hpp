#pragma once

#include "app/ui/widget_rects.hpp"
#include "render/image.hpp"

namespace rotor::app {

inline ui::Rect whole_window() { return {{}, ImGui::GetIO().DisplaySize}; }
// Of the frame that has just been rendered.
render::Image read_screen(ui::Rect area);

}  // namespace rotor::app
