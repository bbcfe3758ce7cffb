#include "app/panels/heart/exporter.hpp"

#include <fmt/format.h>
#include <imgui_impl_opengl3.h>

#include "app/panels/heart/overlays.hpp"
#include "app/tissue_image.hpp"
#include "render/capture.hpp"
#include "sim/cardiac/scenario_file.hpp"
#include "support/files.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

std::string name_for(const Course& course) {
  return fmt::format("{}-t{:.0f}", file_name_from(course.scenario->title), course.time);
}

}  // namespace

render::ImageNotes Exporter::notes() const { return image_notes(heart_.main().course, heart_.main().setup); }

int Exporter::picture_side() const {
  return options.grid_resolution ? heart_.link.picture()->texture.width() : static_cast<int>(heart_.tissue_pixels);
}

render::Image Exporter::render_picture(int side) const {
  const ImVec2 size{static_cast<float>(side), static_cast<float>(side)};
  ImDrawList list(ImGui::GetDrawListSharedData());
  list._ResetForNewFrame();
  list.PushTexture(ImGui::GetIO().Fonts->TexRef);
  list.PushClipRect({}, size);
  const Scene scene{heart_, list, {{}, size}, options.grid_resolution ? Camera{} : heart_.view.camera};
  draw_field(scene, size);
  if (options.overlays) {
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

void Exporter::update(bool new_picture) {
  if (recording_ && (recording_->failed() || heart_.snapshot().blown_up)) stop_recording();
  if (recording_ && new_picture && heart_.snapshot().is_recorded_frame)
    recording_->add(render_picture(recording_->side()), notes());

  const bool ready =
      heart_.link.picture() != nullptr && (!options.grid_resolution || heart_.link.picture_is_sharpest());
  if (!ready) return;
  if (std::exchange(png_wanted_, false)) {
    heart_.services.exports.save_png(name_for(heart_.main().course), render_picture(picture_side()), notes());
  }
  if (const auto kind = std::exchange(recording_wanted_, std::nullopt)) {
    recording_.emplace(*kind, name_for(heart_.main().course), picture_side(), heart_.services);
    heart_.link.post([interval = options.interval](Lab& lab) { lab.record_every(interval); });
  }
}

void Exporter::stop_recording() {
  recording_wanted_.reset();
  recording_.reset();
  heart_.link.post([](Lab& lab) { lab.record_every(std::nullopt); });
}

bool Exporter::writer_is_behind() const {
  constexpr int most_waiting_frames = 4;
  return recording_ && heart_.services.exports.unfinished() >= most_waiting_frames;
}

void Exporter::save_scenario() {
  Scenario scenario = heart_.main().scenario();
  scenario.pace = heart_.snapshot().pace;
  heart_.services.exports.save(file_name_from(scenario.title) + ".toml",
                               [scenario] { return scenario_to_toml(scenario); });
}

void Exporter::save_state() {
  heart_.link.post([&exports = heart_.services.exports, folder = heart_.services.settings.export_folder](Lab& lab) {
    const Simulation& simulation = lab.simulation();
    Tissue::check_fits(simulation.tissue().n(), simulation.setup().precision, Place::host);
    const auto state = std::make_shared<SavedState>(SavedState{simulation.moment(Place::host), simulation.setup()});
    exports.save_in(folder, name_for(simulation.course()) + state_extension, [state] { return encode_state(*state); });
  });
}

void Exporter::save_traces() {
  heart_.link.post([&exports = heart_.services.exports, folder = heart_.services.settings.export_folder](Lab& lab) {
    exports.save_in(folder, name_for(lab.simulation().course()) + "-traces.csv",
                    [samples = lab.traces().between(0, lab.simulation().time())] { return traces_csv(samples); });
  });
}

}  // namespace rotor::app::heart
