#pragma once

#include <functional>
#include <string>

#include "app/ui/widget_rects.hpp"

namespace rotor::app::ui {

// A part of a frame as shapes and text. The frame must have been drawn without anti-aliasing, whose fringes would
// become shapes too. What came from a texture is embedded as `png_of` gives it.
std::string svg_of(const ImDrawData& frame, Rect area, const std::function<std::string(Rect)>& png_of);

}  // namespace rotor::app::ui
