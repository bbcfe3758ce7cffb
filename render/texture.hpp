#pragma once

#include "render/gl_object.hpp"
#include "render/image.hpp"

namespace rotor::render {

class Texture {
 public:
  enum class Format { rgb, float_pair };
  enum class Filter { smooth, sharp };

  // Throws if the graphics driver cannot hold it.
  Texture(int width, int height, Format format, Filter filter = Filter::smooth);
  Texture(const Image& image, Filter filter);

  static int max_side();

  GLuint id() const { return object_; }  // also an ImTextureID
  int width() const { return width_; }
  int height() const { return height_; }

  // Unpadded rows of the whole texture.
  void upload(const void* texels);
  void download(void* texels) const;

 private:
  GlObject object_;
  int width_;
  int height_;
  GLenum layout_;
  GLenum type_;
};

}  // namespace rotor::render
