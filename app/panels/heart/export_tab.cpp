#include <fmt/format.h>

#include "app/panels/heart/exporter.hpp"
#include "app/panels/heart/tabs.hpp"
#include "render/video.hpp"

namespace rotor::app::heart {
namespace {

void draw_pictures(Heart& heart, Exporter& exporter) {
  Exporter::Options& options = exporter.options;
  ImGui::BeginDisabled(exporter.recording());
  int size = exporter.has_a_pixel_a_cell() ? 1 : 0;
  const char* const why_not = heart.main().scenario().anatomy ? "For a volume's cells, save it for ParaView" : "";
  if (ui::choose_one({{"As shown", "The size and zoom on the screen"},
                      {"A pixel a cell", "The whole tissue at the grid's resolution", why_not}},
                     size))
    options.grid_resolution = size == 1;
  ImGui::EndDisabled();
  ui::checkbox("With overlays", options.overlays, "Time, colour bar, tips or filaments, trails and markers");
  const float width = ui::share_of_row(2);
  if (ui::button("Save tissue", "A PNG that carries the parameters and the time (P)", {width})) exporter.save_png();
  ImGui::SameLine();
  if (ui::button("Save window", "A PNG of the whole window (Shift+P)", {width})) {
    heart.services.screen_exports.push_back({{{}, ImGui::GetIO().DisplaySize}, "window"});
  }
  if (exporter.strip.busy()) {
    if (ui::button("Cancel the strip", "", {width, true})) exporter.strip.cancel();
    ImGui::SameLine();
    return ui::text(exporter.strip.progress());
  }
  if (ui::button("Save a strip…", "The tissue at several times, with labels and a colour bar",
                 {width, false, exporter.recording() ? "Stop recording first" : ""}))
    exporter.strip.ask_for_times();
  ImGui::SameLine();
  if (ui::button("Save charts", "Those on the screen as PNG and SVG, with their data as CSV (Ctrl+E)", {width}))
    heart.services.charts.save_all();
}

void draw_sequences(Exporter& exporter, const cardiac::Scales& scales) {
  static const bool has_ffmpeg = render::Video::ffmpeg_installed();
  double& interval = exporter.options.interval;
  ImGui::BeginDisabled(exporter.recording());
  if (const auto change = ui::slider(
          "A frame every", interval, 0.2, 50,
          fmt::format("{:g} {}", interval * scales.time, scales.time_unit.empty() ? "time units" : scales.time_unit),
          "The simulation waits for each frame, so none is dropped", true, ui::whole_row, {scales.time});
      change && !change.typed) {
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
  const std::string busy = exporter.strip.busy() ? "A strip is being saved" : "";
  const std::string no_film = has_ffmpeg ? busy : "Install ffmpeg to record films";
  if (ui::button("Record MP4", "A film at 30 frames a second", {width, false, no_film}))
    exporter.start_recording(Recording::Kind::mp4);
  ImGui::SameLine();
  if (ui::button("Record GIF", "A clip that loops, of at most 600 pixels a side", {width, false, no_film}))
    exporter.start_recording(Recording::Kind::gif);
  if (ui::button("Record PNGs", "Numbered pictures in a new folder", {ui::whole_row, false, busy}))
    exporter.start_recording(Recording::Kind::pngs);
}

}  // namespace

void draw_export_tab(Heart& heart, Exporter& exporter) {
  ui::heading("Picture");
  draw_pictures(heart, exporter);
  ui::heading("Sequence of such pictures");
  draw_sequences(exporter, heart.main().scenario().scales());

  ui::heading("Files");
  const float width = ui::share_of_row(2);
  if (ui::button("Save state", "Everything, to go on from here another day (Ctrl+S)", {width})) exporter.save_state();
  ImGui::SameLine();
  if (ui::button("Save scenario", "The start with your parameters, scars, pacemakers and probes, as a TOML file",
                 {width}))
    exporter.save_scenario();
  if (ui::button("Save traces", "ECG, tip count and probes as CSV", {width})) exporter.save_traces();
  ImGui::SameLine();
  if (ui::button("For ParaView", "The potential, variable or activation map that is shown, as a VTK image", {width}))
    exporter.save_for_paraview();
  if (ui::button("Open a file", "A scenario, a saved state, an .mmt model or a shape as a VTK image (Ctrl+O)",
                 {ui::whole_row}))
    heart.services.wants_open_dialog = true;

  ui::heading("Folder");
  ImGui::BeginDisabled(exporter.recording());
  ui::text_field("Export folder", heart.services.settings.export_folder,
                 exporter.recording() ? "Stop recording to change it" : "Where all of these go; ~ is your home folder");
  ImGui::EndDisabled();
  ui::note("No file is ever overwritten.");
}

}  // namespace rotor::app::heart
