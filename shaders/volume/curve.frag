uniform float pixels;
flat in vec4 from, to;
in vec2 at;
out vec4 tube;  // how much of the pixel it covers, how far its surface bulges, and its nearness

void main() {
  vec2 line = to.xy - from.xy;
  vec4 nearest = mix(from, to, clamp(dot(at - from.xy, line) / max(dot(line, line), 1e-12), 0.0, 1.0));
  float thickness = max(from.w, to.w), away = distance(at, nearest.xy);
  if (away > thickness) discard;
  tube = vec4((thickness - away) * pixels, 1.0 - away * away / (thickness * thickness), nearest.z, 1.0);
}
