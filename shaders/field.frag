uniform sampler2D field;   // two values a cell
uniform float hole_value;  // the second value of a cell that is not part of the field
uniform int taps;          // a side, spread over the pixel, so that a field finer than the screen does not shimmer
uniform vec2 pixel;
in vec2 at;
out vec4 colour;

void main() {
  vec2 sum = vec2(0.0);
  for (int y = 0; y < taps; ++y) {
    for (int x = 0; x < taps; ++x) {
      sum += textureLod(field, at + ((vec2(x, y) + 0.5) / float(taps) - 0.5) * pixel, 0.0).rg;
    }
  }
  vec2 values = sum / float(taps * taps);
  float hole = values.y / hole_value, line = on_contour(values.x) * step(hole, 0.05);
  colour = vec4(mix(colour_at(share_of(values)), hole_colour, smoothstep(0.05, 0.4, hole)) * (1.0 - 0.75 * line), 1.0);
}
