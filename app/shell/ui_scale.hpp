#pragma once

#include <imgui.h>

#include <algorithm>

namespace rotor::app {

// The layout is made for 1920 x 1080 and grows with the window. A desktop that asks for large text gets it as far as
// the layout still fits, which is down to 1536 of its pixels across. In a tiny window the text stays readable.
inline float fitted_scale(ImVec2 window, float display_scale) {
  constexpr float smallest = 2.0F / 3;
  const float usual = std::min(window.x / 1920, window.y / 1080), largest = std::min(window.x / 1536, window.y / 1080);
  return std::max(usual, std::min(smallest * display_scale, std::max(largest, smallest)));
}

}  // namespace rotor::app
