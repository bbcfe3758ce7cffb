#include "render/shader.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "support/embedded.hpp"

namespace rotor::render {
namespace {

using Log = std::array<char, 1000>;

[[noreturn]] void fail(const char* file, const Log& log) {
  throw std::runtime_error(fmt::format("the graphics driver refused the shader {}: {}", file, log.data()));
}

GlObject compile(GLenum stage, std::initializer_list<const char*> files) {
  std::string source = "#version 330 core\n";
  for (const char* file : files) source += embedded(std::string("shaders/") + file);
  GlObject shader(glCreateShader(stage), [](GLuint old) { glDeleteShader(old); });
  const char* const text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled != 0) return shader;
  Log log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  fail(*std::rbegin(files), log);
}

GlObject new_vertex_array() {
  GLuint id = 0;
  glGenVertexArrays(1, &id);
  return {id, [](GLuint old) { glDeleteVertexArrays(1, &old); }};
}

}  // namespace

Shader::Shader(const char* vertex_file, std::initializer_list<const char*> fragment_files)
    : program_(glCreateProgram(), [](GLuint old) { glDeleteProgram(old); }), vertices_(new_vertex_array()) {
  glAttachShader(program_, compile(GL_VERTEX_SHADER, {vertex_file}));
  glAttachShader(program_, compile(GL_FRAGMENT_SHADER, fragment_files));
  glLinkProgram(program_);
  GLint linked = 0;
  glGetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked != 0) return;
  Log log{};
  glGetProgramInfoLog(program_, log.size(), nullptr, log.data());
  fail(*std::rbegin(fragment_files), log);
}

void Shader::use() {
  glUseProgram(program_);
  glBindVertexArray(vertices_);
  textures_ = 0;
}

// The first unit is left to those who bind a texture only to fill it.
void Shader::set(const char* name, const Texture& texture) {
  glActiveTexture(GL_TEXTURE0 + ++textures_);
  glBindTexture(texture.target(), texture.id());
  glActiveTexture(GL_TEXTURE0);
  set(name, textures_);
}

void Shader::draw_rectangle(glm::vec4 source, glm::vec4 target) const {
  set("source", source);
  set("target", (target * 2.0F - 1.0F) * glm::vec4(1, -1, 1, -1));
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void Shader::draw_pairs(std::span<const glm::vec4> points) const {
  if (points.size() < 2) return;
  GLuint id = 0;
  glGenBuffers(1, &id);
  const GlObject buffer(id, [](GLuint old) { glDeleteBuffers(1, &old); });
  glBindVertexArray(vertices_);
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(points.size_bytes()), points.data(), GL_STREAM_DRAW);
  for (const GLuint attribute : {0, 1}) {
    glEnableVertexAttribArray(attribute);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
    glVertexAttribPointer(attribute, 4, GL_FLOAT, GL_FALSE, 0, reinterpret_cast<void*>(attribute * sizeof(glm::vec4)));
    glVertexAttribDivisor(attribute, 1);
  }
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(points.size() - 1));
}

}  // namespace rotor::render
