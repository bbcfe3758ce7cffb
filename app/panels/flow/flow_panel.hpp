#pragma once

#include "app/panels/flow/controls.hpp"
#include "app/shell/file_panel.hpp"
#include "app/shell/transport.hpp"

namespace rotor::app {

class FlowPanel final : public FilePanel {
 public:
  explicit FlowPanel(Services& services) : services_(services), player_(services.notices), controls_(player_) {}

  std::string name() const override { return "flow"; }
  std::string title() const override { return "Dataflow"; }
  std::vector<std::string> extensions() const override;
  Show read(const std::filesystem::path& file) override;

  void draw(ui::Rect area) override;
  bool animating() const override;
  void set_visible(bool visible) override;

  std::vector<Shortcut> shortcuts() override;
  lecture::Controls cue_controls() override;
  std::string status() const override;
  render::ImageNotes image_notes() const override;

  const dataflow::TracePlayer& player() const { return player_; }

 private:
  void draw_story() const;
  dataflow::View view() const;
  void draw_program(ui::Rect area, bool with_buttons);
  void draw_view_buttons();
  void show_view(dataflow::View view);
  Transport transport();
  void draw_transport();
  void draw_export_buttons();
  void save_trace();
  std::string export_name() const;

  Services& services_;
  dataflow::TracePlayer player_;
  dataflow::Controls controls_;
  bool started_ = false;
  bool wants_picture_ = false;
};

}  // namespace rotor::app
