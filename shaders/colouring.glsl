// How a cell's two values become a colour; see FieldLook.
uniform sampler2D colours;
uniform bool shows_angle;
uniform vec2 centre;
uniform vec2 weights;
uniform vec3 hole_colour;
uniform vec2 contours;  // lines for a whole share, or 0 for none, and the place of share 0 among them

float share_of(vec2 values) {
  vec2 offset = values - centre;
  return shows_angle ? fract((atan(offset.y, offset.x) - atan(-centre.y, -centre.x)) / 6.2831853) : dot(offset, weights);
}

vec3 colour_at(float share) { return textureLod(colours, vec2((share * 255.0 + 0.5) / 256.0, 0.5), 0.0).rgb; }

// None are drawn where they would crowd, as at a jump.
float on_contour(float share) {
  float level = clamp(share, -0.01, 1.01) * contours.x + contours.y;
  float step_size = fwidth(level);
  if (step_size < 1e-5 || step_size > 0.25) return 0.0;
  return 1.0 - smoothstep(0.5, 1.5, abs(fract(level + 0.5) - 0.5) / step_size);
}
