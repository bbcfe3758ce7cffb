#include "render/field_painter.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace rotor::render {

void Colouring::apply(const FieldLook& look, Shader& shader) {
  if (!textures_.contains(look.colours)) {
    const Image row{ColourMap::size, 1, {look.colours->colours.begin(), look.colours->colours.end()}};
    textures_.emplace(look.colours, Texture(row, Texture::Filter::smooth));
  }
  shader.set("colours", textures_.at(look.colours));
  shader.set("shows_angle", look.shows_angle ? 1 : 0);
  shader.set("centre", look.centre);
  shader.set("weights", look.weights);
  shader.set("contours", look.contours);
  shader.set("hole_colour", glm::vec3(scar_colour[0], scar_colour[1], scar_colour[2]) / 255.0F);
}

void FieldPainter::paint(const Texture& field, const FieldLook& look, glm::vec4 source, glm::vec4 target) {
  constexpr int max_taps = 10;
  glm::ivec4 viewport;
  glGetIntegerv(GL_VIEWPORT, glm::value_ptr(viewport));
  const glm::vec2 pixel{(source.z - source.x) / ((target.z - target.x) * viewport.z),
                        (source.w - source.y) / ((target.w - target.y) * viewport.w)};
  shader_.use();
  colouring_.apply(look, shader_);
  shader_.set("field", field);
  shader_.set("hole_value", look.hole_value);
  shader_.set("taps", std::clamp(static_cast<int>(std::ceil(pixel.x * field.width() - 0.25F)), 1, max_taps));
  shader_.set("pixel", pixel);
  shader_.draw_rectangle(source, target);
}

}  // namespace rotor::render
