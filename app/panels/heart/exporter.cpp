#include "app/panels/heart/exporter.hpp"

#include <fmt/format.h>

#include "app/panels/heart/tissue_picture.hpp"
#include "app/tissue_image.hpp"
#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/files/vtk_writer.hpp"
#include "support/files.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

std::string name_for(const RunState& run_state) {
  return fmt::format("{}-t{:.0f}", file_name_from(run_state.scenario->title), run_state.time);
}

std::string name_for(Stage stage, const std::string& kernel) {
  if (stage == Stage::source) return "source-" + file_name_from(kernel);
  if (stage == Stage::warp) return "warp";
  return stage == Stage::race ? "race" : stage == Stage::comparison ? "comparison" : "chart";
}

}  // namespace

render::ImageNotes Exporter::notes() const { return image_notes(heart_.main().run_state, heart_.main().setup); }

int Exporter::picture_side() const {
  return has_a_pixel_a_cell() ? heart_.client.picture()->texture.width() : static_cast<int>(heart_.tissue_pixels);
}

render::Image Exporter::render_picture(int side) const {
  return render_tissue(heart_, side, has_a_pixel_a_cell() ? Camera{} : heart_.view.camera, options.overlays);
}

void Exporter::update(bool new_picture) {
  strip.update();
  if (recording_ && (recording_->failed() || heart_.snapshot().blown_up)) stop_recording();
  if (recording_ && new_picture && heart_.snapshot().is_recorded_frame)
    recording_->add(render_picture(recording_->side()), notes());

  const bool ready =
      heart_.client.picture() != nullptr && (!has_a_pixel_a_cell() || heart_.client.picture_is_sharpest());
  if (!ready) return;
  if (std::exchange(png_wanted_, false)) {
    heart_.services.exports.save_png(name_for(heart_.main().run_state), render_picture(picture_side()), notes());
  }
  if (const auto kind = std::exchange(recording_wanted_, std::nullopt)) {
    recording_.emplace(*kind, name_for(heart_.main().run_state), picture_side(), heart_.services);
    heart_.client.post([interval = options.interval](Session& session) {
      session.record_every(interval * session.simulation().scenario().scales().time);
    });
  }
}

void Exporter::save_front() { (heart_.view.shown_stage() == Stage::tissue ? png_wanted_ : stage_wanted_) = true; }

void Exporter::draw_and_save_stage(ui::Rect where, const std::function<void()>& draw) {
  if (!std::exchange(stage_wanted_, false)) return draw();
  Services& services = heart_.services;
  services.screen_exports.push_back({where, name_for(heart_.view.shown_stage(), heart_.main().setup.kernel)});
  // A slide has no use for buttons, so for one frame the stage is drawn as it is presented.
  const bool presenting = std::exchange(services.presenting, true);
  try {
    draw();
  } catch (...) {
    services.presenting = presenting;
    throw;
  }
  services.presenting = presenting;
}

void Exporter::stop_recording() {
  recording_wanted_.reset();
  recording_.reset();
  heart_.client.post([](Session& session) { session.record_every(std::nullopt); });
}

bool Exporter::writer_is_behind() const {
  constexpr int max_waiting_frames = 4;
  return recording_ && heart_.services.exports.unfinished() >= max_waiting_frames;
}

void Exporter::save_scenario() {
  Scenario scenario = heart_.main().scenario();
  scenario.pace = heart_.snapshot().pace;
  const auto save = [scenario, &exports = heart_.services.exports](const std::vector<Prompt::Field>& fields) mutable {
    for (const auto& [label, text] : fields) {
      if (text.size() > Scenario::max_text_bytes) refuse("{}: it may have {} bytes.", label, Scenario::max_text_bytes);
    }
    if (fields[0].text.empty()) refuse("It needs a name.");
    scenario.title = fields[0].text;
    scenario.watch = fields[1].text;
    scenario.try_this = fields[2].text;
    exports.save(file_name_from(scenario.title) + ".toml", [scenario] { return scenario_to_toml(scenario); });
  };
  heart_.services.prompt =
      Prompt{"Save the scenario",
             {{"Name", scenario.title}, {"What to watch", scenario.watch}, {"What to try", scenario.try_this}},
             "Save",
             save};
}

void Exporter::save_state() {
  heart_.client.post(
      [&exports = heart_.services.exports, folder = heart_.services.settings.export_folder](Session& session) {
        const Simulation& simulation = session.simulation();
        const auto state = std::make_shared<SavedState>(state_of(simulation));
        exports.save_in(folder, name_for(simulation.run_state()) + state_extension,
                        [state] { return encode_state(*state); });
      });
}

void Exporter::save_traces() {
  heart_.client.post([&exports = heart_.services.exports,
                      folder = heart_.services.settings.export_folder](Session& session) {
    exports.save_in(
        folder, name_for(session.simulation().run_state()) + "-traces.csv",
        [samples = session.traces().between(0, session.simulation().time()),
         of_volume = session.simulation().scenario().anatomy.has_value()] { return traces_csv(samples, of_volume); });
  });
}

void Exporter::save_for_paraview() {
  const Layer& layer = heart_.snapshot().layer;
  const std::string ending = layer.kind == Layer::Kind::activation ? "-activation"
                             : layer.kind == Layer::Kind::variable ? "-" + file_name_from(layer.variable)
                                                                   : "";
  heart_.client.post(
      [ending, &exports = heart_.services.exports, folder = heart_.services.settings.export_folder](Session& session) {
        exports.save_in(folder, name_for(session.simulation().run_state()) + ending + vtk_extension,
                        [text = session.layer_as_vtk()] { return text; });
      });
}

}  // namespace rotor::app::heart
