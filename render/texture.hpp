#pragma once

#include <glm/vec3.hpp>

#include "render/gl_object.hpp"
#include "render/image.hpp"

namespace rotor::render {

class Texture {
 public:
  enum class Format { rgb, float_pair, rgba, one_float, four_floats, depth };
  enum class Filter { smooth, sharp };

  // Throws if the graphics driver cannot hold it.
  Texture(int width, int height, Format format, Filter filter = Filter::smooth);
  Texture(const Image& image, Filter filter);
  // One of three dimensions.
  Texture(glm::ivec3 sides, Format format);

  static int max_side();
  static int max_volume_side();

  GLuint id() const { return object_; }  // also an ImTextureID
  GLenum target() const { return target_; }
  Format format() const { return format_; }
  int width() const { return sides_.x; }
  int height() const { return sides_.y; }
  glm::ivec3 sides() const { return sides_; }

  // Unpadded rows of the whole texture.
  void upload(const void* texels);
  void download(void* texels) const;

 private:
  Texture(GLenum target, glm::ivec3 sides, Format format, Filter filter);

  GlObject object_;
  GLenum target_;
  glm::ivec3 sides_;
  Format format_;
};

}  // namespace rotor::render
