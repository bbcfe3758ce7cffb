// A rectangle around one piece of a curve. Each end is its place in the picture, its nearness and its radius.
layout(location = 0) in vec4 first;
layout(location = 1) in vec4 second;
flat out vec4 from, to;
out vec2 at;

void main() {
  from = first;
  to = second;
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  float reach = max(first.w, second.w);
  at = mix(min(first.xy, second.xy) - reach, max(first.xy, second.xy) + reach, corner);
  gl_Position = vec4(first.w * second.w > 0.0 ? 2.0 * at - 1.0 : vec2(2.0), 0.0, 1.0);
}
