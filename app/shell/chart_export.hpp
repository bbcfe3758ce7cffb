#pragma once

#include "app/shell/exports.hpp"
#include "app/ui/charts.hpp"

namespace rotor::app {

// Saves charts as PNG and CSV from one frame, and as SVG from the next.
class ChartExport {
 public:
  void save(std::string name) { asked_.push_back(std::move(name)); }
  // Those of the latest frame. Throws InputError if it had none.
  void save_all();
  bool busy() const { return !asked_.empty() || is_saving_frame(); }
  bool is_saving_frame() const { return !as_pixels_.empty() || !as_shapes_.empty(); }

  // Before ImGui's frame begins.
  void prepare_frame();
  // Before the panel is drawn.
  void ask_for_data() const { ui::forget_charts(as_pixels_); }
  // Over the chart that the pointer is on.
  void draw_button();
  // After the frame is rendered.
  void save_frame(Exports& exports, const render::ImageNotes& notes);

 private:
  std::vector<std::string> asked_, as_pixels_, as_shapes_;
};

}  // namespace rotor::app
