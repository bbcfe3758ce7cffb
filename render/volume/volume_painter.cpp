#include "render/volume/volume_painter.hpp"

#include <glm/glm.hpp>

#include <algorithm>
#include <random>

#include "render/capture.hpp"

namespace rotor::render {
namespace {

constexpr double sharp_seconds = 0.4;  // for one picture
constexpr double seconds_to_settle = 0.3;
constexpr int fewest_rays = 256, most_rays = 3072;

Texture noise_texture() {
  constexpr std::size_t side = 32;
  std::vector<std::uint32_t> texels(side * side * side);
  std::ranges::generate(texels, std::mt19937(side));
  Texture texture(glm::ivec3(side), Texture::Format::rgba);
  texture.upload(texels.data());
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
    glTexParameteri(GL_TEXTURE_3D, axis, GL_REPEAT);
  return texture;
}

Texture texture_of(const Grain& grain) {
  std::vector<glm::u8vec4> texels(grain.directions.size());
  std::ranges::transform(grain.directions, texels.begin(),
                         [](glm::vec3 direction) { return glm::u8vec4(128.0F + 127.0F * direction, 0); });
  Texture texture(grain.sides, Texture::Format::rgba);
  texture.upload(texels.data());
  return texture;
}

const Texture& square(std::optional<Texture>& texture, int side, Texture::Format format) {
  if (!texture || texture->width() != side) texture = Texture(side, side, format);
  return *texture;
}

void clear_targets() {
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void draw_timed(const Shader& shader, std::initializer_list<const Texture*> targets, GLenum depth_test, RayCost& cost) {
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(depth_test);
  draw_into(targets, [&] { cost.measure(std::pow((*targets.begin())->width(), 2), [&] { shader.draw_rectangle(); }); });
  glDisable(GL_DEPTH_TEST);
}

}  // namespace

int VolumePainter::choose_rays(const Field& field, int pixels, Quality quality) {
  const double area = std::pow(pixels, 2),
               surface = area * (surface_cost_.seconds() + (field.see_through ? walls_cost_.seconds() : 0));
  const double colour = area * colour_costs_.at(field.see_through ? 1 : 0).seconds();
  const bool view_moves = since_view_changed_.seconds() < seconds_to_settle;
  const bool changes = view_moves || since_field_changed_.seconds() < seconds_to_settle;
  will_sharpen_ = quality == Quality::still && changes;
  // A card's time is taken from the simulation, and from 60 frames a second.
  const double quick_seconds = is_software_driver() ? 0.035 : 0.006, sparsest = is_software_driver() ? 0 : 0.5;
  const double sharp = std::max(sharp_density_.choose((surface + colour) / sharp_seconds), 1.0);
  const double quick =
      std::max(quick_density_.choose((view_moves ? surface + colour : colour) / quick_seconds), sparsest);
  const double density = quality == Quality::moving || will_sharpen_ ? std::min(quick, sharp) : sharp;
  return std::clamp(static_cast<int>(density * pixels), std::min(pixels, fewest_rays), most_rays);
}

void VolumePainter::take_shape(const View& view) {
  if (view.solid != view_.solid) {
    distances_ = Texture(view.solid->sides(), Texture::Format::one_float);
    distances_->upload(view.solid->samples().data());
  }
  if (view.grain && view.grain != view_.grain) grain_ = texture_of(*view.grain);
  if (!noise_) noise_ = noise_texture();
}

void VolumePainter::cast(const View& view, const Field& field, std::span<const Curve> curves, int pixels,
                         Quality quality) {
  const bool view_changed = view != view_, field_changed = field != field_;
  // A new shape is a jump, and no sign that more will follow.
  if (view_changed && view.solid == view_.solid) since_view_changed_.restart();
  if (field_changed) since_field_changed_.restart();
  take_shape(view);
  view_ = view;
  field_ = field;

  glDisable(GL_BLEND);
  glDisable(GL_SCISSOR_TEST);
  const int rays = choose_rays(field, pixels, quality);
  const bool casts_anew = view_changed || rays != rays_across();
  if (casts_anew) find_surface(rays);
  if (field.see_through && !has_walls_) find_walls();
  if (casts_anew || field_changed) colour_surface(field);
  draw_curves(curves, std::min(pixels, most_rays));
}

// From the eye to the nearest that the solid can be, and from there to the furthest.
glm::vec2 VolumePainter::depth_range() const {
  const float radius = view_.solid->radius();
  return {glm::distance(view_.viewpoint.eye, view_.solid->centre()) - radius, 2 * radius};
}

void VolumePainter::set_view(Shader& shader) {
  const Solid& solid = *view_.solid;
  const Viewpoint& viewpoint = view_.viewpoint;
  shader.use();
  shader.set("eye", viewpoint.eye);
  shader.set("top_left", viewpoint.top_left);
  shader.set("across", viewpoint.across);
  shader.set("down", viewpoint.down);
  shader.set("ray_spacing", glm::length(viewpoint.across) / static_cast<float>(hits_.value().width()));
  shader.set("depth_range", depth_range());
  shader.set("distances", distances_.value());
  shader.set("size", solid.size());
  shader.set("spacing", solid.spacing());
  shader.set("margin", static_cast<float>(Solid::margin) * solid.spacing());
  shader.set("radius", solid.radius());
  shader.set("cut", glm::vec4(view_.cut.normal, view_.cut.offset));
  shader.set("cell", view_.cell);
}

void VolumePainter::find_surface(int rays) {
  const Texture& hits = square(hits_, rays, Texture::Format::four_floats);
  const Texture& lights = square(lights_, rays, Texture::Format::rgba);
  set_view(surface_shader_);
  surface_shader_.set("noise", noise_.value());
  surface_shader_.set("grain", view_.grain ? grain_.value() : noise_.value());
  surface_shader_.set("has_grain", view_.grain ? 1 : 0);
  const Texture& coverage = square(coverage_, rays, Texture::Format::depth);
  draw_into({&hits, &coverage}, clear_targets);
  draw_timed(surface_shader_, {&hits, &lights, &coverage}, GL_ALWAYS, surface_cost_);
  has_walls_ = false;
  set_view(backdrop_shader_);
  draw_into({&square(picture_, rays, Texture::Format::rgba)}, [&] { backdrop_shader_.draw_rectangle(); });
}

void VolumePainter::find_walls() {
  const Texture& walls = square(walls_, hits_.value().width(), Texture::Format::four_floats);
  set_view(walls_shader_);
  walls_shader_.set("hits", hits_.value());
  draw_timed(walls_shader_, {&walls, &coverage_.value()}, GL_EQUAL, walls_cost_);
  has_walls_ = true;
}

void VolumePainter::colour_surface(const Field& field) {
  Shader& shader = field.see_through ? see_through_shader_ : opaque_shader_;
  set_view(shader);
  colouring_.apply(field.look, shader);
  shader.set("hits", hits_.value());
  shader.set("lights", lights_.value());
  if (field.see_through) shader.set("walls", walls_.value());
  shader.set("field", *field.texture);
  shader.set("field_sides", glm::vec3(field.texture->sides()));
  shader.set("front", field.front);
  draw_timed(shader, {&picture_.value(), &coverage_.value()}, GL_EQUAL, colour_costs_.at(field.see_through ? 1 : 0));
}

// Keeping the greatest of each channel joins the pieces of a curve without a seam.
void VolumePainter::draw_curves(std::span<const Curve> curves, int pixels) {
  const Viewpoint& viewpoint = view_.viewpoint;
  const glm::vec2 range = depth_range();
  const float thickness = std::min(0.016F * view_.solid->radius() / glm::length(viewpoint.across), 0.02F * range.x);
  std::vector<glm::vec4> points;
  const auto add = [&](glm::vec3 point, float scale) {
    const float depth = std::max(glm::distance(point, viewpoint.eye), range.x);
    points.emplace_back(viewpoint.place_of(point), 1 - (depth - range.x) / range.y, scale * thickness / depth);
  };
  for (const Curve& curve : curves) {
    if (curve.empty()) continue;
    // An open curve has a bead at each end, and a point of no thickness parts it from the next.
    const float end = curve.front() == curve.back() ? 1 : 1.6F;
    add(curve.front(), end);
    for (const glm::vec3 point : curve) add(point, 1);
    add(curve.back(), end);
    add(curve.back(), 0);
  }
  draw_into({&square(curves_, pixels, Texture::Format::rgba)}, [&] {
    clear_targets();
    glEnable(GL_BLEND);
    glBlendEquation(GL_MAX);
    curve_shader_.use();
    curve_shader_.set("pixels", static_cast<float>(pixels));
    curve_shader_.draw_pairs(points);
    glBlendEquation(GL_FUNC_ADD);
    glDisable(GL_BLEND);
  });
}

void VolumePainter::paint(glm::vec4 target) {
  if (!picture_ || !curves_) return;
  glDisable(GL_BLEND);
  screen_shader_.use();
  screen_shader_.set("picture", *picture_);
  screen_shader_.set("curves", *curves_);
  screen_shader_.set("dimmest", field_.see_through ? 0.45F : 0.0F);
  screen_shader_.draw_rectangle({0, 0, 1, 1}, target);
}

}  // namespace rotor::render
