#include <fmt/format.h>

#include "app/panels/heart/exporter.hpp"
#include "app/panels/heart/tabs.hpp"
#include "render/video.hpp"

namespace rotor::app::heart {
namespace {

void draw_pictures(Heart& heart, Exporter& exporter) {
  Exporter::Options& options = exporter.options;
  ImGui::BeginDisabled(exporter.recording());
  int size = options.grid_resolution ? 1 : 0;
  ui::choose_one({{"As shown", "The size and zoom on the screen"},
                  {"A pixel a cell", "The whole tissue at the grid's resolution"}},
                 size);
  options.grid_resolution = size == 1;
  ImGui::EndDisabled();
  ui::checkbox("With overlays", options.overlays, "Time, colour bar, tips, trails and markers");
  const float width = ui::share_of_row(2);
  if (ui::button("Save tissue", "A PNG that carries the parameters and the time (P)", {width})) exporter.save_png();
  ImGui::SameLine();
  if (ui::button("Save window", "A PNG of the whole window (Shift+P)", {width})) {
    heart.services.screen_exports.push_back({{{}, ImGui::GetIO().DisplaySize}, "window"});
  }
}

void draw_sequences(Exporter& exporter) {
  static const bool has_ffmpeg = render::Video::ffmpeg_installed();
  double& interval = exporter.options.interval;
  ImGui::BeginDisabled(exporter.recording());
  if (ui::slider("A frame every", interval, 0.2, 50, fmt::format("{:g} time units", interval),
                 "The simulation waits for each frame, so none is dropped", true)) {
    interval = interval < 1 ? std::round(interval * 10) / 10 : std::round(interval);
  }
  ImGui::EndDisabled();
  if (exporter.recording()) {
    if (ui::button("Stop recording", "", {ui::share_of_row(2), true})) exporter.stop_recording();
    ImGui::SameLine();
    ui::text(fmt::format("{} frames", exporter.recorded_frames()));
    return;
  }
  const float width = ui::share_of_row(2);
  if (ui::button("Record PNGs", "Numbered pictures in a new folder", {width}))
    exporter.start_recording(Recording::Kind::pngs);
  ImGui::SameLine();
  if (ui::button("Record MP4", "A film at 30 frames a second",
                 {width, false, has_ffmpeg ? "" : "Install ffmpeg to record films"})) {
    exporter.start_recording(Recording::Kind::mp4);
  }
}

}  // namespace

void draw_export_tab(Heart& heart, Exporter& exporter) {
  ui::heading("Picture");
  draw_pictures(heart, exporter);
  ui::heading("Sequence of such pictures");
  draw_sequences(exporter);

  ui::heading("Files");
  const float width = ui::share_of_row(2);
  if (ui::button("Save state", "Everything, to go on from here another day (Ctrl+S)", {width})) exporter.save_state();
  ImGui::SameLine();
  if (ui::button("Save scenario", "The start with your parameters, scars, pacemakers and probes, as a TOML file",
                 {width}))
    exporter.save_scenario();
  if (ui::button("Save traces", "ECG, tip count and probes as CSV", {width})) exporter.save_traces();
  ImGui::SameLine();
  if (ui::button("Open a file", "A scenario or a saved state (Ctrl+O)", {width}))
    heart.services.wants_open_dialog = true;

  ui::heading("Folder");
  ImGui::BeginDisabled(exporter.recording());
  ui::text_field("Export folder", heart.services.settings.export_folder,
                 exporter.recording() ? "Stop recording to change it" : "Where all of these go; ~ is your home folder");
  ImGui::EndDisabled();
  ui::note("No file is ever overwritten.");
}

}  // namespace rotor::app::heart
