#pragma once

#include <functional>

#include "render/image.hpp"

namespace rotor::render {

// Reads part of the framebuffer in use; `bottom` counts from its lower edge, as OpenGL does.
Image read_pixels(int left, int bottom, int width, int height);

// What `draw` puts on a framebuffer of this size.
Image draw_offscreen(int width, int height, const std::function<void()>& draw);

}  // namespace rotor::render
