// What both ways of showing the field share. Colours are squared, which is nearly linear light, until they are written.
uniform sampler2D hits;
uniform sampler2D lights;
uniform sampler3D field;
uniform vec3 field_sides;
out vec4 colour;  // the fourth channel is the depth from which a curve is hidden

const vec3 rim_colour = vec3(0.2, 0.3, 0.55);

vec4 texel_at(vec3 point) { return textureLod(field, point / (cell * field_sides), 0.0); }

// A cubic B-spline from eight linear samples, which hides the grid in a front that is only a cell wide.
vec4 smooth_texel_at(vec3 point) {
  vec3 exact = point / cell - 0.5, first = floor(exact), f = exact - first, g = 1.0 - f;
  vec3 second = 2.0 / 3.0 - 0.5 * f * f * (2.0 - f), fourth = f * f * f / 6.0, lower = g * g * g / 6.0 + second;
  vec3 a = (first - 0.5 + second / lower) / field_sides, b = (first + 1.5 + fourth / (1.0 - lower)) / field_sides;
  vec4 sum = vec4(0.0);
  for (int i = 0; i < 8; ++i) {
    vec3 upper = vec3(i & 1, (i >> 1) & 1, i >> 2), weight = mix(lower, 1.0 - lower, upper);
    sum += weight.x * weight.y * weight.z * textureLod(field, mix(a, b, upper), 0.0);
  }
  return sum;
}

vec2 values_of(vec4 texel) { return texel.xy / max(texel.z, 0.004); }
float hole_in(vec4 texel) { return smoothstep(0.4, 0.6, texel.w / max(texel.z + texel.w, 0.004)); }
vec3 squared(vec3 value) { return value * value; }

// A glow behind the solid, and its shadow on a floor below.
vec3 backdrop(vec3 ray) {
  vec2 off_centre = at - vec2(0.5, 0.45);
  vec3 glow = mix(vec3(0.135, 0.16, 0.22), vec3(0.04, 0.05, 0.075), smoothstep(0.0, 0.55, dot(off_centre, off_centre)));
  float to_floor = (-0.08 * radius - eye.z) / min(ray.z, -1e-4);
  vec2 beyond = max(abs(eye.xy + to_floor * ray.xy - 0.5 * size.xy) - max(0.5 * size.xy - 0.4 * size.z, 0.0), 0.0);
  float shadow = to_floor > 0.0 ? 1.0 - smoothstep(0.0, 0.4 * size.z + 0.15 * radius, length(beyond)) : 0.0;
  return squared(glow * (1.0 - 0.6 * shadow));
}

void write(vec3 light, float hidden_from) {
  float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
  colour = vec4(sqrt(light) + dither / 255.0, (hidden_from - depth_range.x) / depth_range.y);
}
