#include "app/panels/heart/volume/volume_picture.hpp"

#include <cstring>

#include "app/panels/heart/volume/projection.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;
using render::VolumePainter;

// The grid's steps are taken out of them.
std::vector<VolumePainter::Curve> curves_of(std::span<const Filament> filaments) {
  std::vector<VolumePainter::Curve> curves;
  for (const Filament& filament : filaments) {
    VolumePainter::Curve& curve = curves.emplace_back(filament.points.size());
    std::ranges::transform(filament.points, curve.begin(), vector_of);
    for (int pass = 0; pass < 3 && curve.size() > 2; ++pass) {
      const VolumePainter::Curve before = curve;
      for (std::size_t i = 1; i + 1 < curve.size(); ++i)
        curve[i] = (before[i - 1] + 2.0F * before[i] + before[i + 1]) / 4.0F;
    }
  }
  return curves;
}

// A front is then the part of a level of the potential that filaments bound.
glm::vec2 front_of(const Scene& scene) {
  const FieldSet& fields = scene.state().scenario().fields();
  if (scene.heart.snapshot().layer.kind != Layer::Kind::potential) return {0.5F, 2};
  return {fields.centre_e, fields.centre_r};
}

VolumePainter::Quality quality_for(const Scene& scene) {
  const Heart& heart = scene.heart;
  if (scene.is_saved || heart.services.frame_is_saved()) return VolumePainter::Quality::sharp;
  return heart.snapshot().running || heart.view.turns ? VolumePainter::Quality::moving : VolumePainter::Quality::still;
}

struct VolumeCall {
  VolumePainter* painter;
  glm::vec4 target;
};

void paint_volume(const ImDrawList* /*list*/, const ImDrawCmd* command) {
  VolumeCall call{};
  std::memcpy(&call, command->UserCallbackData, sizeof call);
  glDisable(GL_SCISSOR_TEST);
  call.painter->paint(call.target);
}

}  // namespace

void draw_volume(const Scene& scene, const Display::Picture& picture, const render::FieldLook& look,
                 ImVec2 target_size) {
  Heart& heart = scene.heart;
  const Scenario& scenario = scene.state().scenario();
  const Projection projection(scene);
  const VolumePainter::View view{projection.solid(), heart.shapes.grain(scenario.anatomy.value(), scenario.fibres),
                                 projection.viewpoint(), projection.cut(),
                                 static_cast<float>(picture.format.stride) / static_cast<float>(picture.format.n)};
  const bool shows_filaments = heart.services.settings.show_tips && scene.has_overlays;
  VolumePainter& painter = heart.volume_painter ? *heart.volume_painter : heart.volume_painter.emplace();
  painter.cast(view, {&picture.texture, picture.edition, look, heart.view.see_through, front_of(scene)},
               curves_of(shows_filaments ? scene.state().tip_scan.filaments : std::span<const Filament>()),
               static_cast<int>(scene.square.size().x * scene.pixel_scale), quality_for(scene));
  heart.picture_will_sharpen = painter.will_sharpen();

  const ImVec2 min = scene.square.min / target_size, max = scene.square.max / target_size;
  VolumeCall call{&painter, {min.x, min.y, max.x, max.y}};
  scene.list.AddCallback(paint_volume, &call, sizeof call);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): ImGui's marker
  scene.list.AddCallback(ImDrawCallback_ResetRenderState, nullptr);
}

}  // namespace rotor::app::heart
