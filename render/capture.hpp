#pragma once

#include <functional>

#include "render/texture.hpp"

namespace rotor::render {

// Reads part of the framebuffer in use; `bottom` counts from its lower edge, as OpenGL does.
Image read_pixels(int left, int bottom, int width, int height);

// Runs `draw` with these textures, all of one size, as its outputs. One may be its depth buffer.
void draw_into(std::initializer_list<const Texture*> targets, const std::function<void()>& draw);

// What `draw` puts on a framebuffer of this size.
Image draw_offscreen(int width, int height, const std::function<void()>& draw);

}  // namespace rotor::render
