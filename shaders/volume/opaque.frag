void main() {
  vec4 hit = texelFetch(hits, ivec2(gl_FragCoord.xy), 0), light = texelFetch(lights, ivec2(gl_FragCoord.xy), 0);
  vec4 texel = smooth_texel_at(hit.xyz);
  vec2 values = values_of(texel);
  float hole = hole_in(texel), line = on_contour(values.x) * (1.0 - hole);
  vec3 paint = squared(mix(colour_at(share_of(values)), hole_colour, hole) * (1.0 - 0.75 * line));
  // The darkest colours are lifted, or they would show no shape.
  paint = mix(vec3(0.022, 0.018, 0.075), vec3(1.0), paint);
  vec3 amounts = squared(light.rgb), lit = paint * (0.05 + 1.2 * amounts.x) + amounts.y + 0.6 * rim_colour * amounts.z;
  write(mix(backdrop(ray_direction()), lit, light.a), hit.w);
}
