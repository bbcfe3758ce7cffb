// For seeing through: where each ray leaves the first wall, enters the next and leaves the last, and how much those
// two exits show, in 255ths as the whole part and as the fraction.
uniform sampler2D hits;
out vec4 walls;

float find_exit(vec3 ray, float along, float end) {
  float stride = 0.03 * radius, before = 0.0, left = -1e-9, step_size = 0.0;
  for (int i = 0; i < 100 && left < 0.0 && along < end + stride; ++i) {
    before = left;
    step_size = max(-left, stride);
    along += step_size;
    left = distance_to_solid(eye + along * ray);
  }
  return along - step_size * clamp(left / max(left - before, 1e-9), 0.0, 1.0);
}

void main() {
  vec3 ray = ray_direction();
  float end = span_of(ray).y, glass = 0.0;
  vec2 entry = vec2(texelFetch(hits, ivec2(gl_FragCoord.xy), 0).w, 1.0);
  walls = vec4(0.0);
  for (int wall = 0; wall < 6 && entry.y == 1.0; ++wall) {
    float exit = find_exit(ray, entry.x, end);
    vec4 surface = surface_at(eye + exit * ray);
    glass = 0.02 + 0.3 * pow(max(1.0 - abs(dot(surface.xyz, ray)), 0.0), 3.0) + 0.45 * surface.w;
    if (wall == 0) walls = vec4(vec3(exit), floor(255.0 * glass));
    if (wall == 1) walls.y = entry.x;
    walls.z = exit;
    entry = trace(ray, vec2(exit + 0.05 * radius, end));
  }
  if (walls.z > walls.x) walls.w += glass;
}
