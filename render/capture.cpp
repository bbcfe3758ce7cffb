#include "render/capture.hpp"

#include <algorithm>

namespace rotor::render {

Image read_pixels(int left, int bottom, int width, int height) {
  Image image{width, height, std::vector<Rgb>(static_cast<std::size_t>(width) * height)};
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(left, bottom, width, height, GL_RGB, GL_UNSIGNED_BYTE, image.pixels.data());
  const auto row = [&](std::ptrdiff_t y) { return image.pixels.begin() + y * width; };
  for (int y = 0; y < height / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(height - 1 - y));
  return image;
}

void draw_into(std::initializer_list<const Texture*> targets, const std::function<void()>& draw) {
  GLuint id = 0;
  glGenFramebuffers(1, &id);
  // Deleting it puts the window's framebuffer back.
  const GlObject framebuffer(id, [](GLuint old) { glDeleteFramebuffers(1, &old); });
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  std::vector<GLenum> outputs;
  for (const Texture* target : targets) {
    const bool is_depth = target->format() == Texture::Format::depth;
    if (!is_depth) outputs.push_back(GL_COLOR_ATTACHMENT0 + outputs.size());
    glFramebufferTexture2D(GL_FRAMEBUFFER, is_depth ? GL_DEPTH_ATTACHMENT : outputs.back(), GL_TEXTURE_2D, target->id(),
                           0);
    glViewport(0, 0, target->width(), target->height());
  }
  glDrawBuffers(static_cast<GLsizei>(outputs.size()), outputs.data());
  draw();
}

Image draw_offscreen(int width, int height, const std::function<void()>& draw) {
  const Texture target(width, height, Texture::Format::rgb);
  Image image;
  draw_into({&target}, [&] {
    draw();
    image = read_pixels(0, 0, width, height);
  });
  return image;
}

}  // namespace rotor::render
