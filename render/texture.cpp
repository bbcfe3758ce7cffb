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

struct GlFormat {
  GLint stored;
  GLenum layout;
  GLenum type;
};

GlFormat gl_format(Texture::Format format) {
  constexpr std::array<GlFormat, 6> formats{{{GL_RGBA8, GL_RGB, GL_UNSIGNED_BYTE},
                                             {GL_RG32F, GL_RG, GL_FLOAT},
                                             {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
                                             {GL_R32F, GL_RED, GL_FLOAT},
                                             {GL_RGBA32F, GL_RGBA, GL_FLOAT},
                                             {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_FLOAT}}};
  return formats.at(static_cast<int>(format));
}

int limit(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

}  // namespace

Texture::Texture(GLenum target, glm::ivec3 sides, Format format, Filter filter)
    : object_(new_texture()), target_(target), sides_(sides), format_(format) {
  glBindTexture(target, object_);
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter == Filter::smooth ? GL_LINEAR : GL_NEAREST);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
    glTexParameteri(target, axis, GL_CLAMP_TO_EDGE);
  const auto [stored, layout, type] = gl_format(format);
  if (target == GL_TEXTURE_3D) {
    glTexImage3D(target, 0, stored, sides.x, sides.y, sides.z, 0, layout, type, nullptr);
  } else {
    glTexImage2D(target, 0, stored, sides.x, sides.y, 0, layout, type, nullptr);
  }
  if (glGetError() != GL_NO_ERROR) {
    throw std::runtime_error(fmt::format("the graphics driver cannot hold a picture of {} x {}{}", sides.x, sides.y,
                                         target == GL_TEXTURE_3D ? fmt::format(" x {}", sides.z) : ""));
  }
}

Texture::Texture(int width, int height, Format format, Filter filter)
    : Texture(GL_TEXTURE_2D, {width, height, 1}, format, filter) {}

Texture::Texture(const Image& image, Filter filter) : Texture(image.width, image.height, Format::rgb, filter) {
  upload(image.pixels.data());
}

Texture::Texture(glm::ivec3 sides, Format format) : Texture(GL_TEXTURE_3D, sides, format, Filter::smooth) {}

int Texture::max_side() { return limit(GL_MAX_TEXTURE_SIZE); }
int Texture::max_volume_side() { return limit(GL_MAX_3D_TEXTURE_SIZE); }

void Texture::upload(const void* texels) {
  const GlFormat format = gl_format(format_);
  glBindTexture(target_, object_);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  if (target_ == GL_TEXTURE_3D) {
    glTexSubImage3D(target_, 0, 0, 0, 0, sides_.x, sides_.y, sides_.z, format.layout, format.type, texels);
  } else {
    glTexSubImage2D(target_, 0, 0, 0, sides_.x, sides_.y, format.layout, format.type, texels);
  }
}

void Texture::download(void* texels) const {
  const GlFormat format = gl_format(format_);
  glBindTexture(target_, object_);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glGetTexImage(target_, 0, format.layout, format.type, texels);
}

}  // namespace rotor::render
