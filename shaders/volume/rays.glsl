// The camera, the solid and its light; see Viewpoint and Solid.
uniform vec3 eye, top_left, across, down;
uniform float ray_spacing;  // between neighbours, one unit from the eye
uniform vec2 depth_range;   // the nearest that the solid can be, and its depth
uniform sampler3D distances;
uniform vec3 size, spacing, margin;
uniform float radius;
uniform vec4 cut;
uniform float cell;  // of the field
in vec2 at;

vec3 ray_direction() { return normalize(top_left + at.x * across + at.y * down); }

// The lights move with the camera: x is to its right, y up and z back.
vec3 from_camera(vec3 direction) {
  vec3 right = normalize(across), up = -normalize(down);
  return normalize(mat3(right, up, cross(right, up)) * direction);
}
vec3 key_light() { return from_camera(vec3(-0.5, 0.62, 0.62)); }

float distance_to_solid(vec3 point) {
  float whole = textureLod(distances, (point + margin) / (size + 2.0 * margin), 0.0).r;
  return max(whole, dot(cut.xyz, point) - cut.w);
}

// The normal at a point of the surface, and from 0 to 1 how much of an edge it is.
vec4 surface_at(vec3 point) {
  vec3 x = vec3(spacing.x, 0.0, 0.0), y = vec3(0.0, spacing.y, 0.0), z = vec3(0.0, 0.0, spacing.z);
  vec3 ahead = vec3(distance_to_solid(point + x), distance_to_solid(point + y), distance_to_solid(point + z));
  vec3 behind = vec3(distance_to_solid(point - x), distance_to_solid(point - y), distance_to_solid(point - z));
  float bend = dot((ahead + behind - 2.0 * distance_to_solid(point)) / spacing, vec3(1.0));
  return vec4(normalize((ahead - behind) / spacing + 1e-6), smoothstep(0.15, 0.7, bend));
}

// Where a ray enters and leaves what the cut leaves of the box.
vec2 span_of(vec3 ray) {
  vec3 inverse = 1.0 / (ray + 1e-9), low = (-spacing - eye) * inverse, high = (size + spacing - eye) * inverse;
  vec3 enters = min(low, high), leaves = max(low, high);
  vec2 span = vec2(max(max(enters.x, enters.y), enters.z), min(min(leaves.x, leaves.y), leaves.z));
  float towards = dot(cut.xyz, ray), room = cut.w + 0.01 * radius - dot(cut.xyz, eye);
  if (towards < -1e-6) span.x = max(span.x, room / towards);
  if (towards > 1e-6) span.y = min(span.y, room / towards);
  return span;
}

// How far along its span a ray comes closest to the solid, and how much of its pixel that covers.
vec2 trace(vec3 ray, vec2 span) {
  float along = span.x, least = 9.0, closest = along;
  for (int i = 0; i < 160 && along < span.y && least > 0.2; ++i) {
    float left = distance_to_solid(eye + along * ray), width = along * ray_spacing;
    if (left < least * width) {
      least = left / width;
      closest = along + left;
    }
    along += max(left, max(1.5 * width, 0.002 * radius));
  }
  return vec2(closest, clamp(1.2 - least, 0.0, 1.0));
}
