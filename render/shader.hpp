#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include <span>

#include "render/texture.hpp"

namespace rotor::render {

// A program made of files in shaders/. Call use(), set its uniforms, and draw.
class Shader {
 public:
  // The fragment shader is its files, one after another.
  Shader(const char* vertex_file, std::initializer_list<const char*> fragment_files);

  void use();
  void set(const char* name, int value) const { glUniform1i(location(name), value); }
  void set(const char* name, float value) const { glUniform1f(location(name), value); }
  void set(const char* name, glm::vec2 value) const { glUniform2f(location(name), value.x, value.y); }
  void set(const char* name, glm::vec3 value) const { glUniform3f(location(name), value.x, value.y, value.z); }
  void set(const char* name, glm::vec4 value) const { glUniform4f(location(name), value.x, value.y, value.z, value.w); }
  void set(const char* name, const Texture& texture);

  // For rectangle.vert. Both are left, top, right, bottom: `source` in shares of a picture, `target` in shares of the
  // viewport. As they come, they fill a texture, whose first row is its top.
  void draw_rectangle(glm::vec4 source = {0, 0, 1, 1}, glm::vec4 target = {0, 1, 1, 0}) const;
  // Four vertices for each pair of neighbours, which are the attributes 0 and 1.
  void draw_pairs(std::span<const glm::vec4> points) const;

 private:
  GLint location(const char* name) const { return glGetUniformLocation(program_, name); }

  GlObject program_;
  GlObject vertices_;
  int textures_ = 0;
};

}  // namespace rotor::render
