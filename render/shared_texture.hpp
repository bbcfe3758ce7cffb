#pragma once

#include <memory>
#include <string>

#include "render/texture.hpp"

namespace rotor::render {

// CUDA-GL interop: lets kernels write an OpenGL texture in place. The texture must outlive this.
class SharedTexture {
 public:
  explicit SharedTexture(const Texture& texture);
  SharedTexture(const SharedTexture&) = delete;
  SharedTexture& operator=(const SharedTexture&) = delete;
  ~SharedTexture();

  // Empty if CUDA's first device can share textures with the current OpenGL context.
  static std::string unavailable_reason();

  // Takes the texture from OpenGL and returns a CUDA surface object, which any thread may then write.
  unsigned long long lend();
  // Gives it back. The kernels that write it must have finished.
  void reclaim();

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

}  // namespace rotor::render
