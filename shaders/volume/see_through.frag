// The solid as glass, with the field's fronts as sheets inside it.
uniform sampler2D walls;
uniform vec2 front;

vec3 ray;
vec3 gathered = vec3(0.0);
float clear = 1.0;  // the share of light from further back that still gets through
float hidden_from = 1e9;

void cover(vec3 light, float opacity, float along) {
  gathered += clear * opacity * light;
  clear *= 1.0 - opacity;
  if (clear < 0.45) hidden_from = min(hidden_from, along);
}

bool shows_first() { return !shows_angle && weights.y == 0.0; }

// Positive behind a front, and 0 where there is no field.
float excess(vec4 texel) { return texel.x - front.x * texel.z; }

// Each end of the step is how far along the ray it lies, and its excess.
void cover_with_sheet(vec2 from, vec2 to) {
  bool from_ahead = from.y < 0.0;
  for (int i = 0; i < 3; ++i) {
    vec2 middle = vec2(0.5 * (from.x + to.x));
    middle.y = excess(texel_at(eye + middle.x * ray));
    if (middle.y * from.y > 0.0) from = middle; else to = middle;
  }
  float along = mix(from.x, to.x, from.y / (from.y - to.y));
  vec3 point = eye + along * ray, slope = vec3(0.0);
  vec4 around = vec4(0.0);
  for (int i = 0; i < 8; ++i) {
    vec3 corner = vec3(i & 1, (i >> 1) & 1, i >> 2) * 2.0 - 1.0;
    vec4 texel = texel_at(point + 0.8 * cell * corner);
    slope += corner * excess(texel) / max(texel.z, 0.05);
    around += texel;
  }
  vec3 normal = faceforward(normalize(slope + 1e-6), ray, slope), key = key_light();
  vec2 values = values_of(around);
  float is_front = 1.0 - smoothstep(-0.03, 0.03, values.y - front.y), facing = -dot(normal, ray);
  // A front is bright from ahead, and darker from behind.
  float share = shows_first() ? mix(0.4, from_ahead ? 0.93 : 0.74, is_front) : share_of(values);
  float diffuse = 0.2 + 0.6 * smoothstep(-0.4, 1.0, dot(normal, key)) + 0.3 * facing;
  float gloss = 0.2 * pow(max(dot(normal, normalize(key - ray)), 0.0), 30.0);
  // It ends just short of the surface, where the grid's steps would fray it.
  float inside = smoothstep(0.2, 0.55, -distance_to_solid(point) / min(cell, 0.03 * radius));
  cover(squared(colour_at(share)) * diffuse + gloss, inside * mix(0.3 - 0.2 * facing, 0.92, is_front), along);
}

// A haze, as thick as the first value is high.
void cover_with_haze(vec4 sum, float along) {
  float share = share_of(sum.xy / max(sum.z, 1e-6));
  cover(squared(hole_colour) * 0.6, 1.0 - exp(-14.0 * sum.w), along);
  cover(squared(colour_at(shows_first() ? 0.5 : share)), 1.0 - exp(-0.6 * sum.x), along);
}

// Sheets are shaded outside the inner loop, since a software driver runs every branch of it for every step.
void cross_walls(float from, vec4 wall) {
  float stride = clamp(9.0 * ray_spacing * depth_range.x, 0.012 * radius, 0.06 * radius);
  vec2 before, now = vec2(from, excess(texel_at(eye + from * ray)));
  for (int sheets = 0; sheets < 16 && now.x < wall.z && clear > 0.03; ++sheets) {
    vec4 sum = vec4(0.0);
    before = now;
    for (int i = 0; i < 400 && now.x < wall.z && before.y * now.y >= 0.0; ++i) {
      bool crosses_gap = now.x == wall.x;
      before = crosses_gap ? vec2(wall.y, 0.0) : now;
      now.x = crosses_gap ? wall.y + 1e-5 : min(now.x + stride, now.x < wall.x ? wall.x : wall.z);
      vec4 texel = texel_at(eye + now.x * ray);
      now.y = excess(texel);
      sum += texel * (now.x - before.x);
    }
    cover_with_haze(sum / radius, now.x);
    if (wall.x <= now.x && wall.w >= 1.0) {
      cover(rim_colour, 0.6 * floor(wall.w) / 255.0, wall.x);
      wall.w = fract(wall.w);
    }
    if (before.y * now.y < 0.0) cover_with_sheet(before, now);
  }
  cover(rim_colour, 0.35 * fract(wall.w), wall.z);
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 hit = texelFetch(hits, pixel, 0), light = texelFetch(lights, pixel, 0);
  ray = ray_direction();
  vec3 amounts = squared(light.rgb);
  cover(rim_colour * (0.3 + amounts.x), 0.04 + 0.6 * amounts.z, hit.w);
  gathered += 0.6 * amounts.y;
  hidden_from = 1e9;
  cross_walls(hit.w, texelFetch(walls, pixel, 0));
  vec3 behind = backdrop(ray);
  write(mix(behind, gathered + clear * behind, light.a), hidden_from);
}
