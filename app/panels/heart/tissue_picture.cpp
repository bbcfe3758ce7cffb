#include "app/panels/heart/tissue_picture.hpp"

#include <fmt/format.h>

#include <cstring>

#include <imgui_impl_opengl3.h>
#include "app/panels/heart/overlays.hpp"
#include "app/panels/heart/quantities.hpp"
#include "app/panels/heart/volume/projection.hpp"
#include "app/panels/heart/volume/volume_picture.hpp"
#include "app/ui/widgets.hpp"
#include "render/capture.hpp"
#include "sim/cardiac/model/cell_model.hpp"

namespace rotor::app::heart {
namespace {
using cardiac::Layer;
using cardiac::Span;

float highest_r(const Scene& scene) {
  return static_cast<float>(std::ceil(scene.state().run_state.parameters().highest_r() * 2) / 2);
}

// Which of the views of the picture's two values is shown. A layer is the first of them, whatever the view.
Field field_of(const Scene& scene) {
  const bool has_layer = scene.heart.snapshot().layer.kind != Layer::Kind::potential;
  const bool awaits_layer = scene.heart.view.field == Field::r && scene.state().scenario().model;
  return has_layer || awaits_layer ? Field::e : scene.heart.view.field;
}

double isochrone_spacing(const Scene& scene) {
  const double scale = scene.state().scenario().scales().time, width = scene.heart.snapshot().layer_span.width();
  return scale * (width > 90 * scale ? 10 : width > 45 * scale ? 5 : 2);
}

render::FieldLook look_of(const Scene& scene) {
  render::FieldLook look{&render::find_colour_map(scene.heart.services.settings.colour_map)};
  look.hole_value = cardiac::scar_texel_r;
  if (field_of(scene) == Field::r) look.weights = {0, 1 / highest_r(scene)};
  if (field_of(scene) == Field::phase) {
    const cardiac::FieldSet& fields = scene.state().scenario().fields();
    look.colours = &render::cyclic_colour_map();
    look.shows_angle = true;
    look.centre = {fields.centre_e, fields.centre_r};
  }
  if (const cardiac::Snapshot& snapshot = scene.heart.snapshot(); snapshot.layer.kind == Layer::Kind::activation) {
    const double spacing = isochrone_spacing(scene);
    look.contours = {snapshot.layer_span.width() / spacing, std::fmod(snapshot.layer_span.from / spacing, 1.0)};
  }
  return look;
}

struct Legend {
  std::string symbol;
  std::array<std::string, 3> ticks;
  std::string caption;
};

Legend variable_legend(const cardiac::Scenario& scenario, const std::string& name, Span span) {
  const cell::Variable* const variable = scenario.model ? scenario.model->cell->equations->find(name) : nullptr;
  const double size = std::max(std::abs(span.from), std::abs(span.to));
  const int exponent = size < 0.5 || size >= 1e3 ? static_cast<int>(std::floor(std::log10(size))) - 1 : 0;
  const std::string own_unit = variable == nullptr || variable->unit == "1" ? "" : variable->unit;
  const std::string unit =
      exponent == 0 ? own_unit
                    : fmt::format("units of {}", with_unit(fmt::format("{:g}", std::pow(10.0, exponent)),
                                                           own_unit.starts_with("1/") ? own_unit.substr(1) : own_unit));
  const double factor = std::pow(10.0, -exponent);
  return {short_name(name), ticks_of({span.from * factor, span.to * factor}),
          unit.empty() ? name : fmt::format("{}, in {}", name, unit)};
}

Legend legend_of(const Scene& scene) {
  const cardiac::Snapshot& snapshot = scene.heart.snapshot();
  const cardiac::Scenario& scenario = scene.state().scenario();
  if (snapshot.layer.kind == Layer::Kind::variable)
    return variable_legend(scenario, snapshot.layer.variable, snapshot.layer_span);
  if (snapshot.layer.kind == Layer::Kind::activation) {
    const cardiac::Scales& scales = scenario.scales();
    return {scales.time_unit.empty() ? "t" : scales.time_unit, ticks_of({-snapshot.layer_span.width(), 0}),
            "When each cell last fired: a line every " + time_text(isochrone_spacing(scene), scales)};
  }
  if (field_of(scene) == Field::phase) return {"φ", {"0", "π", "2π"}};
  if (field_of(scene) == Field::r) return {"R", ticks_of({0, highest_r(scene)})};
  const ShownPotential potential(scenario);
  return {potential.symbol(), ticks_of(potential.span)};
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

ImVec2 Scene::at(cardiac::Point point) const {
  return is_volume() ? Projection(*this).to_screen(point) : camera.to_screen(point, square);
}

float Scene::length(double share_of_tissue) const {
  return static_cast<float>(share_of_tissue *
                            (is_volume() ? Projection(*this).scale() : camera.zoom * square.size().x));
}

void draw_field(const Scene& scene, ImVec2 target_size) {
  const Display::Picture* picture = scene.heart.client.picture(scene.lane);
  // After a change of scenario, the picture is a frame behind.
  if (picture == nullptr || picture->format.volume.has_value() != scene.is_volume()) return;
  if (scene.is_volume()) return draw_volume(scene, *picture, look_of(scene), target_size);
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

  const Legend legend = legend_of(scene);
  const auto fitting = [](const std::string& words, float size, float room, ui::Face face) {
    return size * std::clamp(room / std::max(ui::text_width(words, size, face), 1.0F), 0.6F, 1.0F);
  };
  const float symbol_size = fitting(legend.symbol, 1.4F * text_size, where.size().x, ui::Face::bold);
  ui::draw_label(scene.list, ui::fitted(legend.symbol, symbol_size, where.size().x + 2, ui::Face::bold), where.min,
                 {0, 0}, symbol_size, text_colour);
  const float left = bar.max.x + 0.25F * text_size;
  for (std::size_t i = 0; i < legend.ticks.size(); ++i) {
    ui::draw_label(scene.list, legend.ticks[i], {left, height_of(static_cast<float>(i) / 2)}, {0, 0.5F},
                   fitting(legend.ticks[i], text_size, where.max.x - left, ui::Face::regular), text_colour, 0,
                   ui::Face::regular);
  }
}

render::Image render_tissue(Heart& heart, int side, const Camera& camera, bool with_overlays) {
  const ImVec2 size{static_cast<float>(side), static_cast<float>(side)};
  ImDrawList list(ImGui::GetDrawListSharedData());
  list._ResetForNewFrame();
  list.PushTexture(ImGui::GetIO().Fonts->TexRef);
  list.PushClipRect({}, size);
  const Scene scene{.heart = heart,
                    .list = list,
                    .square = {{}, size},
                    .camera = camera,
                    .is_saved = true,
                    .has_overlays = with_overlays};
  draw_field(scene, size);
  if (with_overlays) {
    draw_overlays(scene);
    const ImVec2 margin = ImVec2(10, 10) * scene.unit();
    const ui::Rect bar{size - margin * 2 - ImVec2(58, 230) * scene.unit(), size - margin * 2};
    list.AddRectFilled(bar.min - margin, bar.max + margin, overlay_plate, margin.x);
    draw_colour_bar(scene, bar, IM_COL32_WHITE);
  }

  ImDrawData data;
  data.Valid = true;
  data.DisplaySize = size;
  data.FramebufferScale = {1, 1};
  data.Textures = &ImGui::GetIO().Fonts->TexList;
  data.AddDrawList(&list);
  return render::draw_offscreen(side, side, [&] { ImGui_ImplOpenGL3_RenderDrawData(&data); });
}

render::ColourBar colour_bar_of(const Scene& scene) {
  const Legend legend = legend_of(scene);
  return {look_of(scene).colours, legend.symbol, legend.ticks};
}

std::string layer_caption(const Scene& scene) { return legend_of(scene).caption; }

}  // namespace rotor::app::heart
