#include "render/texture.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace rotor::render {
namespace {

GlObject new_texture() {
  GLuint id = 0;
  glGenTextures(1, &id);
  return {id, [](GLuint old) { glDeleteTextures(1, &old); }};
}

}  // namespace

Texture::Texture(int width, int height, Format format, Filter filter)
    : object_(new_texture()),
      width_(width),
      height_(height),
      layout_(format == Format::rgb ? GL_RGB : GL_RG),
      type_(format == Format::rgb ? GL_UNSIGNED_BYTE : GL_FLOAT) {
  glBindTexture(GL_TEXTURE_2D, object_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter == Filter::smooth ? GL_LINEAR : GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  glTexImage2D(GL_TEXTURE_2D, 0, format == Format::rgb ? GL_RGBA8 : GL_RG32F, width, height, 0, layout_, type_,
               nullptr);
  if (glGetError() != GL_NO_ERROR) {
    throw std::runtime_error(fmt::format("the graphics driver cannot hold a picture of {} x {}", width, height));
  }
}

Texture::Texture(const Image& image, Filter filter) : Texture(image.width, image.height, Format::rgb, filter) {
  upload(image.pixels.data());
}

int Texture::max_side() {
  GLint side = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
  return side;
}

void Texture::upload(const void* texels) {
  glBindTexture(GL_TEXTURE_2D, object_);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width_, height_, layout_, type_, texels);
}

void Texture::download(void* texels) const {
  glBindTexture(GL_TEXTURE_2D, object_);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glGetTexImage(GL_TEXTURE_2D, 0, layout_, type_, texels);
}

}  // namespace rotor::render
