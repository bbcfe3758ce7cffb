// All that does not depend on the field: where each ray meets the solid, and the light there.
uniform sampler3D grain;
uniform sampler3D noise;
uniform bool has_grain;
layout(location = 0) out vec4 hit;    // a point just under the surface, and how far away that is
layout(location = 1) out vec4 light;  // the roots of the diffuse light, the gloss and the rim; and the coverage

// From 0 to 1: how much room there is in a direction.
float openness(vec3 point, vec3 direction, float reach) {
  vec3 there = point + reach * direction, beyond = max(-there, there - size);
  return clamp(max(distance_to_solid(there), max(max(beyond.x, beyond.y), beyond.z)) / reach, 0.0, 1.0);
}

// Noise that is smeared along the grain, about 0. It fades where the rays are too far apart to draw it.
float streaks(vec3 point, float ray_width) {
  float width = 0.008 * radius, strength = smoothstep(0.9, 2.2, width / ray_width), sum = 0.0;
  vec3 along = normalize(textureLod(grain, point / size, 0.0).xyz * 255.0 - 128.0 + 1e-3);
  int reach = has_grain && strength > 0.0 ? 6 : 0;
  for (int i = 1 - reach; i < reach; ++i) {
    float value = textureLod(noise, (point / width + 1.3 * float(i) * along) / 32.0, 0.0).r - 0.5;
    sum += value * (1.0 - abs(float(i)) / 7.0);
  }
  return strength * sum;
}

void main() {
  vec3 ray = ray_direction();
  vec2 found = trace(ray, span_of(ray));
  if (found.y == 0.0) discard;

  vec3 point = eye + found.x * ray, key = key_light();
  vec4 surface = surface_at(point);
  vec3 normal = surface.xyz;
  float streak = streaks(point, found.x * ray_spacing);
  float open = 0.5 * (openness(point, normal, 0.08 * radius) + openness(point, normal, 0.45 * radius));
  float lit = smoothstep(-0.15, 1.0, dot(normal, key));
  float fill = max(dot(normal, from_camera(vec3(0.8, -0.25, 0.5))), 0.0), facing = max(-dot(normal, ray), 0.0);
  float diffuse = (0.68 * lit + 0.14 * fill + 0.16 * facing + 0.08) * mix(0.35, 1.0, open) * (1.0 + 0.2 * streak);
  float glint = max(dot(normal, normalize(key - ray)), 0.0);
  // Upright walls face away from the key light's glint, so a low light gives them one.
  float low_glint = max(dot(normal, normalize(from_camera(vec3(-0.7, -0.55, 0.45)) - ray)), 0.0);
  float gloss = (0.2 * pow(glint, 90.0) + 0.045 * pow(glint, 12.0) + 0.045 * pow(low_glint, 70.0)) * max(1.0 + 0.9 * streak, 0.0) * open;
  float rim = max(pow(1.0 - facing, 3.0) * open, 0.5 * surface.w);
  hit = vec4(point - 0.75 * cell * normal, found.x);
  light = vec4(sqrt(max(vec3(diffuse, gloss, rim), 0.0)), found.y);
}
