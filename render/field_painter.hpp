#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include <map>

#include "render/texture.hpp"

namespace rotor::render {

// How two values a cell become a colour: a weighted sum of their distances from the centre, or their angle around it,
// counted from the direction of (0, 0).
struct FieldLook {
  const ColourMap* colours;
  bool shows_angle = false;
  glm::vec2 centre{0, 0};
  glm::vec2 weights{1, 0};
  float hole_value = -1;  // a cell whose second value is this is drawn in scar_colour
};

class FieldPainter {
 public:
  FieldPainter();

  // Rectangles are left, top, right, bottom: `source` in shares of the texture, `target` in shares of the viewport.
  void paint(const Texture& field, const FieldLook& look, glm::vec4 source, glm::vec4 target);

 private:
  const Texture& texture_of(const ColourMap& map);

  GlObject program_;
  GlObject no_vertices_;
  std::map<const ColourMap*, Texture> colour_textures_;
};

}  // namespace rotor::render
