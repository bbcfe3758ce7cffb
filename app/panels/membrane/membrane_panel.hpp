#pragma once

#include "app/panels/membrane/controls.hpp"
#include "app/panels/membrane/editor.hpp"
#include "app/panels/membrane/map_view.hpp"
#include "app/panels/membrane/population_view.hpp"
#include "app/panels/membrane/rules_view.hpp"
#include "app/panels/membrane/simulator_view.hpp"
#include "app/panels/membrane/spiking_view.hpp"
#include "app/panels/membrane/tree_view.hpp"
#include "app/panels/membrane/variable_sliders.hpp"
#include "app/shell/file_panel.hpp"

namespace rotor::app {

class MembranePanel final : public FilePanel {
 public:
  explicit MembranePanel(Services& services)
      : services_(services),
        controller_(services.notices),
        controls_(controller_, services),
        editor_(controller_, services),
        sliders_(controller_),
        spiking_(services),
        populations_(services) {}

  std::string name() const override { return "membrane"; }
  std::string title() const override { return "Membranes"; }
  std::vector<std::string> extensions() const override;
  Show read(const std::filesystem::path& file) override;

  void draw(ui::Rect area) override;
  bool animating() const override { return busy() || editor_.waits_to_load(); }
  bool poll() override { return controller_.watch_file() || busy(); }
  void set_visible(bool visible) override;

  std::vector<Shortcut> shortcuts() override;
  lecture::Controls cue_controls() override;
  std::string status() const override;
  render::ImageNotes image_notes() const override;

  psys::Controller& controller() { return controller_; }
  psys::SpikingView& spiking() { return spiking_; }
  psys::PopulationView& populations() { return populations_; }

 private:
  bool busy() const { return controller_.busy() || (view_ != nullptr && view_->busy()); }
  void update_view();
  void draw_bottom(ui::Rect& area);
  std::vector<Shortcut> membrane_shortcuts();
  std::vector<Shortcut> view_shortcuts();
  void draw_side(ui::Rect& area, bool with_controls);
  void draw_side_tabs();
  void toggle_editor();
  void draw_stage(ui::Rect area, bool with_controls);
  void draw_summary(ui::Rect area) const;
  void draw_loading(ui::Rect& area);
  void draw_error(ui::Rect& area);
  void save_picture(ui::Rect area);

  Services& services_;
  psys::Controller controller_;
  psys::Controls controls_;
  psys::Editor editor_;
  psys::MapView map_;
  psys::RulesView rules_;
  psys::TreeView tree_;
  psys::SimulatorView simulator_;
  psys::VariableSliders sliders_;
  psys::SpikingView spiking_;
  psys::PopulationView populations_;
  psys::SystemView* view_ = nullptr;  // one of those two, or null for a system of membranes
  bool editing_ = false;
  bool started_ = false;
  bool wants_picture_ = false;
};

}  // namespace rotor::app
