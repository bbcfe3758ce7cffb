#include "app/panels/heart/tissue_picture.hpp"

#include <fmt/format.h>

#include <cstring>

#include "app/ui/widgets.hpp"

namespace rotor::app::heart {
namespace {

float highest_r(const Scene& scene) {
  return static_cast<float>(std::ceil(scene.state().run_state.parameters().highest_r() * 2) / 2);
}

render::FieldLook look_of(const Scene& scene) {
  render::FieldLook look{&render::find_colour_map(scene.heart.services.settings.colour_map)};
  look.hole_value = cardiac::scar_texel_r;
  if (scene.heart.view.field == Field::r) look.weights = {0, 1 / highest_r(scene)};
  if (scene.heart.view.field == Field::phase) {
    look.colours = &render::cyclic_colour_map();
    look.shows_angle = true;
    look.centre = {cardiac::phase_centre_e, cardiac::phase_centre_r};
  }
  return look;
}

struct FieldCall {
  render::FieldPainter* painter;
  const render::Texture* texture;
  render::FieldLook look;
  glm::vec4 source;
  glm::vec4 target;
};

void paint_field(const ImDrawList* /*list*/, const ImDrawCmd* command) {
  FieldCall call{};
  std::memcpy(&call, command->UserCallbackData, sizeof call);
  glDisable(GL_SCISSOR_TEST);
  call.painter->paint(*call.texture, call.look, call.source, call.target);
}

}  // namespace

void draw_field(const Scene& scene, ImVec2 target_size) {
  const Display::Picture* picture = scene.heart.client.picture(scene.lane);
  if (picture == nullptr) return;
  // The last texel of a reduced picture may reach past the tissue's edge.
  const float used =
      static_cast<float>(picture->format.n) / static_cast<float>(picture->texture.width() * picture->format.stride);
  const cardiac::Point from = scene.camera.corner;
  const double span = 1 / scene.camera.zoom;
  const ImVec2 min = scene.square.min / target_size, max = scene.square.max / target_size;
  FieldCall call{&scene.heart.painter,
                 &picture->texture,
                 look_of(scene),
                 glm::vec4(from.x, from.y, from.x + span, from.y + span) * used,
                 {min.x, min.y, max.x, max.y}};
  scene.list.AddCallback(paint_field, &call, sizeof call);
  scene.list.AddCallback(ImDrawCallback_ResetRenderState,
                         nullptr);  // NOLINT(performance-no-int-to-ptr): ImGui's marker
}

void draw_colour_bar(const Scene& scene, ui::Rect where, ImU32 text_colour) {
  const float text_size = where.size().x * 0.36F;
  const ui::Rect bar{where.min + ImVec2(0, 1.7F * text_size),
                     {where.min.x + 0.3F * where.size().x, where.max.y - 0.5F * text_size}};
  const render::ColourMap& map = *look_of(scene).colours;
  const auto colour = [&](float share) {
    const auto [red, green, blue] = map.at(share);
    return IM_COL32(red, green, blue, 255);
  };
  const auto height_of = [&](float share) { return std::lerp(bar.max.y, bar.min.y, share); };
  constexpr int bands = 32;
  for (int band = 0; band < bands; ++band) {
    const float low = static_cast<float>(band) / bands, high = static_cast<float>(band + 1) / bands;
    scene.list.AddRectFilledMultiColor({bar.min.x, height_of(high)}, {bar.max.x, height_of(low)}, colour(high),
                                       colour(high), colour(low), colour(low));
  }

  const Field field = scene.heart.view.field;
  const float top = field == Field::e ? 1 : field == Field::r ? highest_r(scene) : 2;
  ui::draw_label(scene.list,
                 field == Field::e   ? "E"
                 : field == Field::r ? "R"
                                     : "φ",
                 where.min, {0, 0}, 1.4F * text_size, text_colour);
  for (const float share : {0.0F, 0.5F, 1.0F}) {
    const std::string label = field != Field::phase ? fmt::format("{:.3g}", share * top)
                              : share == 0          ? "0"
                              : share == 1          ? "2π"
                                                    : "π";
    ui::draw_label(scene.list, label, {bar.max.x + 0.25F * text_size, height_of(share)}, {0, 0.5F}, text_size,
                   text_colour, 0, ui::Face::regular);
  }
}

}  // namespace rotor::app::heart
