#include "render/capture.hpp"

#include <algorithm>

#include "render/texture.hpp"

namespace rotor::render {

Image read_pixels(int left, int bottom, int width, int height) {
  Image image{width, height, std::vector<Rgb>(static_cast<std::size_t>(width) * height)};
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(left, bottom, width, height, GL_RGB, GL_UNSIGNED_BYTE, image.pixels.data());
  const auto row = [&](std::ptrdiff_t y) { return image.pixels.begin() + y * width; };
  for (int y = 0; y < height / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(height - 1 - y));
  return image;
}

Image draw_offscreen(int width, int height, const std::function<void()>& draw) {
  const Texture target(width, height, Texture::Format::rgb);
  GLuint id = 0;
  glGenFramebuffers(1, &id);
  // Deleting it puts the window's framebuffer back.
  const GlObject framebuffer(id, [](GLuint old) { glDeleteFramebuffers(1, &old); });
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.id(), 0);
  draw();
  return read_pixels(0, 0, width, height);
}

}  // namespace rotor::render
