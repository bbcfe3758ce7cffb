#include "render/field_painter.hpp"

#include <glm/common.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <stdexcept>

#include "support/embedded.hpp"

namespace rotor::render {
namespace {

GlObject link_program() {
  GlObject program(glCreateProgram(), [](GLuint old) { glDeleteProgram(old); });
  for (const auto& [stage, path] :
       {std::pair{GL_VERTEX_SHADER, "shaders/field.vert"}, {GL_FRAGMENT_SHADER, "shaders/field.frag"}}) {
    const GlObject shader(glCreateShader(stage), [](GLuint old) { glDeleteShader(old); });
    const std::string source(embedded(path));
    const char* const text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == 0) {
    std::array<char, 1000> log{};
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    throw std::runtime_error(std::string("the graphics driver refused the field's shader: ") + log.data());
  }
  return program;
}

GlObject new_vertex_array() {
  GLuint id = 0;
  glGenVertexArrays(1, &id);
  return {id, [](GLuint old) { glDeleteVertexArrays(1, &old); }};
}

}  // namespace

FieldPainter::FieldPainter() : program_(link_program()), no_vertices_(new_vertex_array()) {}

const Texture& FieldPainter::texture_of(const ColourMap& map) {
  if (!colour_textures_.contains(&map)) {
    const Image row{ColourMap::size, 1, {map.colours.begin(), map.colours.end()}};
    colour_textures_.emplace(&map, Texture(row, Texture::Filter::smooth));
  }
  return colour_textures_.at(&map);
}

void FieldPainter::paint(const Texture& field, const FieldLook& look, glm::vec4 source, glm::vec4 target) {
  constexpr int max_taps = 10;
  glm::ivec4 viewport;
  glGetIntegerv(GL_VIEWPORT, glm::value_ptr(viewport));
  const glm::vec2 pixel{(source.z - source.x) / ((target.z - target.x) * viewport.z),
                        (source.w - source.y) / ((target.w - target.y) * viewport.w)};
  const int taps = std::clamp(static_cast<int>(std::ceil(pixel.x * field.width() - 0.25F)), 1, max_taps);
  const glm::vec4 clip = (target * 2.0F - 1.0F) * glm::vec4(1, -1, 1, -1);
  const glm::vec3 hole = glm::vec3(scar_colour[0], scar_colour[1], scar_colour[2]) / 255.0F;

  glActiveTexture(GL_TEXTURE1);
  glBindTexture(GL_TEXTURE_2D, texture_of(*look.colours).id());
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, field.id());
  glUseProgram(program_);
  const auto uniform = [&](const char* name) { return glGetUniformLocation(program_, name); };
  glUniform4fv(uniform("target"), 1, glm::value_ptr(clip));
  glUniform4fv(uniform("source"), 1, glm::value_ptr(source));
  glUniform1i(uniform("field"), 0);
  glUniform1i(uniform("colours"), 1);
  glUniform1i(uniform("shows_angle"), look.shows_angle ? 1 : 0);
  glUniform2fv(uniform("centre"), 1, glm::value_ptr(look.centre));
  glUniform2fv(uniform("weights"), 1, glm::value_ptr(look.weights));
  glUniform1f(uniform("hole_value"), look.hole_value);
  glUniform3fv(uniform("hole_colour"), 1, glm::value_ptr(hole));
  glUniform1i(uniform("taps"), taps);
  glUniform2fv(uniform("pixel"), 1, glm::value_ptr(pixel));
  glBindVertexArray(no_vertices_);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

}  // namespace rotor::render
