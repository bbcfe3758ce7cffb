#pragma once

#include "app/panels/improve/evolution.hpp"
#include "app/shell/file_panel.hpp"

namespace rotor::app::evolution {

class ImprovePanel final : public FilePanel {
 public:
  explicit ImprovePanel(Services& services) : evolution_(services) {}

  std::string name() const override { return "improve"; }
  std::string title() const override { return "Evolution"; }
  std::vector<std::string> extensions() const override;
  Show read(const std::filesystem::path& file) override;
  void draw(ui::Rect area) override;
  bool animating() const override { return evolution_.moving(); }
  bool poll() override { return evolution_.searching(); }
  void set_visible(bool visible) override { evolution_.set_visible(visible); }
  std::vector<Shortcut> shortcuts() override;
  lecture::Controls cue_controls() override;
  std::string status() const override;
  render::ImageNotes image_notes() const override { return {{"Description", status()}}; }

  Evolution& evolution() { return evolution_; }

 private:
  void draw_exports();
  void draw_stage(ui::Rect where);
  void save_picture();

  Evolution evolution_;
  ui::Rect picture_area_;
};

}  // namespace rotor::app::evolution
