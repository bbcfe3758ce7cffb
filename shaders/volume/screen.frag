// The picture at the size of the screen, with the curves over it.
uniform sampler2D picture;
uniform sampler2D curves;
uniform float dimmest;  // how much still shows of a curve that lies far behind something
in vec2 at;
out vec4 colour;

void main() {
  vec4 solid = textureLod(picture, at, 0.0), tube = textureLod(curves, at, 0.0);
  float buried = 1.0 - tube.z - solid.a;
  float shown = mix(1.0, mix(0.55, dimmest, smoothstep(0.05, 0.3, buried)), smoothstep(0.012, 0.03, buried));
  vec3 lit = mix(vec3(0.0, 0.1, 0.17), vec3(0.2, 0.8, 1.0), smoothstep(0.1, 0.75, tube.y));
  lit = mix(lit, vec3(0.9, 1.0, 1.0), smoothstep(0.8, 1.05, tube.y));
  colour = vec4(mix(solid.rgb, lit, tube.x * shown), 1.0);
}
