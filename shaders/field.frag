#version 330 core

uniform sampler2D field;  // two values a cell
uniform sampler2D colours;
uniform bool shows_angle;
uniform vec2 centre;
uniform vec2 weights;
uniform float hole_value;  // the second value of a cell that is not part of the field
uniform vec3 hole_colour;
uniform int taps;  // a side, spread over the pixel, so that a field finer than the screen does not shimmer
uniform vec2 pixel;
in vec2 at;
out vec4 colour;

vec3 colour_of(vec2 values) {
  vec2 offset = values - centre;
  float share = shows_angle ? fract((atan(offset.y, offset.x) - atan(-centre.y, -centre.x)) / 6.2831853) : dot(offset, weights);
  vec3 mapped = textureLod(colours, vec2((share * 255.0 + 0.5) / 256.0, 0.5), 0.0).rgb;
  return mix(mapped, hole_colour, smoothstep(0.05, 0.4, values.y / hole_value));
}

void main() {
  vec2 sum = vec2(0.0);
  for (int y = 0; y < taps; ++y) {
    for (int x = 0; x < taps; ++x) {
      sum += textureLod(field, at + ((vec2(x, y) + 0.5) / float(taps) - 0.5) * pixel, 0.0).rg;
    }
  }
  colour = vec4(colour_of(sum / float(taps * taps)), 1.0);
}
