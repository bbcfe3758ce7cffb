#pragma once

#include "app/panels/membrane/controls.hpp"
#include "app/panels/membrane/map_view.hpp"
#include "app/shell/panel.hpp"

namespace rotor::app {

class MembranePanel final : public Panel {
 public:
  explicit MembranePanel(Services& services)
      : services_(services), controller_(services.notices), controls_(controller_, services) {}

  std::string name() const override { return "membrane"; }
  std::string title() const override { return "Membranes"; }
  std::vector<std::string> extensions() const override;
  void open(const std::filesystem::path& file) override;

  void draw(ui::Rect area) override;
  bool animating() const override { return controller_.busy(); }
  bool poll() override { return controller_.watch_file() || controller_.busy(); }
  void set_visible(bool visible) override;

  std::vector<Shortcut> shortcuts() override;
  std::string status() const override;
  render::ImageNotes image_notes() const override;

  psys::Controller& controller() { return controller_; }

 private:
  void draw_stage(ui::Rect area, bool with_controls);
  void draw_headline(ui::Rect area) const;
  void draw_loading(ui::Rect& area);
  void draw_error(ui::Rect& area);
  void save_picture(ui::Rect area);

  Services& services_;
  psys::Controller controller_;
  psys::Controls controls_;
  psys::MapView map_;
  bool started_ = false;
  bool wants_picture_ = false;
};

}  // namespace rotor::app
