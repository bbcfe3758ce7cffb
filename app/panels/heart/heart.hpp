#pragma once

#include "app/panels/heart/session_client.hpp"
#include "app/panels/heart/trails.hpp"
#include "app/panels/heart/view.hpp"
#include "app/shell/panel.hpp"
#include "render/field_painter.hpp"

namespace rotor::app::heart {

// What the parts of the heart panel share, and the actions that both a button and a key can ask for.
struct Heart {
  Heart(Services& shell, cardiac::Session session) : services(shell), client(std::move(session), shell.notices) {}

  Services& services;
  SessionClient client;
  View view;
  Trails trails;
  render::FieldPainter painter;
  float tissue_pixels = 1000;  // the width on the screen of the square that shows it

  const cardiac::Snapshot& snapshot() const { return client.snapshot(); }
  const cardiac::Snapshot::Lane& main() const { return snapshot().main(); }

  void load(const cardiac::Scenario& scenario);
  void toggle_running();
  void toggle_full_speed();
  void single_step();
  void restart();
  void rewind_by(int checkpoints);
  void defibrillate();
  void choose_kernel(const std::string& name);
};

}  // namespace rotor::app::heart
