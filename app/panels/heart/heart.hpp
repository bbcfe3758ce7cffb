#pragma once

#include "app/panels/heart/scenario_watcher.hpp"
#include "app/panels/heart/session_client.hpp"
#include "app/panels/heart/trails.hpp"
#include "app/panels/heart/user/users_file.hpp"
#include "app/panels/heart/view.hpp"
#include "app/panels/heart/volume/shape_cache.hpp"
#include "app/shell/panel.hpp"
#include "render/field_painter.hpp"
#include "sim/cardiac/files/scenario_file.hpp"

namespace rotor::app::heart {

// What the parts of the heart panel share, and the actions that both a button and a key can ask for.
struct Heart {
  Heart(Services& shell, cardiac::Session session) : services(shell), client(std::move(session), shell.notices) {}

  Services& services;
  SessionClient client;
  View view;
  Trails trails;
  ScenarioWatcher scenario_file;
  UsersFile users{services.notices};
  render::FieldPainter painter;
  float tissue_pixels = 1000;  // the width on the screen of the square that shows it
  ShapeCache shapes;
  std::optional<render::VolumePainter> volume_painter;  // from the first volume on
  bool picture_will_sharpen = false;
  bool is_recorded = false;

  const cardiac::Snapshot& snapshot() const { return client.snapshot(); }
  const cardiac::Snapshot::Lane& main() const { return snapshot().main(); }

  void load(const cardiac::Scenario& scenario);
  void load(const cardiac::ModelScenario& entry);
  void load(const cardiac::VolumeScenario& entry);
  void load_built_in(const std::string& name);
  void load_next_volume();
  // For each of those, and for a file.
  void leave_scenario();
  // Once a frame: asks the session to draw what the view has chosen.
  void request_layer();
  void toggle_running();
  void toggle_full_speed();
  void single_step();
  void restart();
  void rewind_by(int checkpoints);
  void undo(bool redoes);
  void defibrillate();
  void set_grid_size(int n);
  void choose_kernel(const std::string& name);
};

}  // namespace rotor::app::heart
