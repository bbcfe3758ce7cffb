uniform vec4 target;  // left, top, right, bottom in clip space
uniform vec4 source;  // the same in the picture that is drawn there
out vec2 at;

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  at = mix(source.xy, source.zw, corner);
  gl_Position = vec4(mix(target.xy, target.zw, corner), 0.0, 1.0);
}
