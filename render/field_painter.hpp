#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include <map>

#include "render/shader.hpp"

namespace rotor::render {

// How two values a cell become a colour: a weighted sum of their distances from the centre, or their angle around it,
// counted from the direction of (0, 0).
struct FieldLook {
  const ColourMap* colours;
  bool shows_angle = false;
  glm::vec2 centre{0, 0};
  glm::vec2 weights{1, 0};
  float hole_value = -1;  // a cell whose second value is this is drawn in scar_colour
  // Contour lines of the first value: how many it has from 0 to 1, and where 0 lies between two of them.
  glm::vec2 contours{0, 0};

  bool operator==(const FieldLook&) const = default;
};

// Gives a look to shaders that begin with colouring.glsl.
class Colouring {
 public:
  void apply(const FieldLook& look, Shader& shader);

 private:
  std::map<const ColourMap*, Texture> textures_;
};

class FieldPainter {
 public:
  // Rectangles are left, top, right, bottom: `source` in shares of the texture, `target` in shares of the viewport.
  void paint(const Texture& field, const FieldLook& look, glm::vec4 source, glm::vec4 target);

 private:
  Shader shader_{"rectangle.vert", {"colouring.glsl", "field.frag"}};
  Colouring colouring_;
};

}  // namespace rotor::render
