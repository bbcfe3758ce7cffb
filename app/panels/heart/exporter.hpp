#pragma once

#include <optional>

#include "app/panels/heart/heart.hpp"
#include "app/panels/heart/recording.hpp"
#include "app/panels/heart/strip_export.hpp"

namespace rotor::app::heart {

// Pictures, sequences and files of the running simulation. The slow parts happen on the export thread.
class Exporter {
 public:
  struct Options {
    bool grid_resolution = false;  // a pixel a cell of the whole tissue; otherwise as shown
    bool overlays = true;
    double interval = 1;  // between recorded frames, times the model's scale of time
  };

  explicit Exporter(Heart& heart) : strip(heart), heart_(heart) {}
  Exporter(const Exporter&) = delete;
  Exporter& operator=(const Exporter&) = delete;

  Options options;
  StripExport strip;

  void save_png() { png_wanted_ = true; }
  // The tissue, or the source, race or chart that has taken its place.
  void save_front();
  void start_recording(Recording::Kind kind) { recording_wanted_ = kind; }
  void stop_recording();
  void save_state();
  // Asks for its title and caption first.
  void save_scenario();
  void save_traces();
  void save_for_paraview();

  // Once a frame, after the link has received.
  void update(bool new_picture);
  // Once a frame. It saves the stage only if save_front has asked for that.
  void draw_and_save_stage(ui::Rect where, const std::function<void()>& draw);
  bool png_wanted() const { return png_wanted_; }
  bool busy() const { return png_wanted_ || recording() || strip.busy(); }
  bool recording() const { return recording_ || recording_wanted_; }
  int recorded_frames() const { return recording_ ? recording_->frames() : 0; }
  bool needs_every_cell() const { return busy() && has_a_pixel_a_cell(); }
  bool has_a_pixel_a_cell() const { return options.grid_resolution && !heart_.main().scenario().anatomy; }
  // Holding back the next frame holds back the simulation, so that none is dropped.
  bool writer_is_behind() const;
  render::ImageNotes notes() const;

 private:
  int picture_side() const;
  render::Image render_picture(int side) const;

  Heart& heart_;
  bool png_wanted_ = false;
  bool stage_wanted_ = false;
  std::optional<Recording::Kind> recording_wanted_;
  std::optional<Recording> recording_;
};

}  // namespace rotor::app::heart
