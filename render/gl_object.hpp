#pragma once

#include <utility>

#include "render/gl.hpp"

namespace rotor::render {

// Owns one OpenGL object. Like all of OpenGL, it belongs to the window's thread.
class GlObject {
 public:
  using Destroy = void (*)(GLuint);

  GlObject(GLuint id, Destroy destroy) : id_(id), destroy_(destroy) {}
  GlObject(GlObject&& other) noexcept : id_(std::exchange(other.id_, 0)), destroy_(other.destroy_) {}
  GlObject& operator=(GlObject&& other) noexcept {
    std::swap(id_, other.id_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~GlObject() {
    if (id_ != 0) destroy_(id_);
  }

  operator GLuint() const { return id_; }

 private:
  GLuint id_;
  Destroy destroy_;
};

}  // namespace rotor::render
