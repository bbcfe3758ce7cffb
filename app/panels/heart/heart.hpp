#pragma once

#include "app/panels/heart/link.hpp"
#include "app/panels/heart/trails.hpp"
#include "app/panels/heart/view.hpp"
#include "app/shell/panel.hpp"
#include "render/field_painter.hpp"

namespace rotor::app::heart {

// What the parts of the heart panel share, and the actions that both a button and a key can ask for.
struct Heart {
  Heart(Services& shell, cardiac::Lab lab) : services(shell), link(std::move(lab), shell.notices) {}

  Services& services;
  Link link;
  View view;
  Trails trails;
  render::FieldPainter painter;
  float tissue_pixels = 1000;  // the width on the screen of the square that shows it

  const cardiac::Snapshot& snapshot() const { return link.snapshot(); }
  const cardiac::Snapshot::Lane& main() const { return snapshot().main(); }

  void load(const cardiac::Scenario& scenario);
  void toggle_running();
  void toggle_flat_out();
  void single_step();
  void restart();
  void rewind_by(int moments);
  void defibrillate();
  void choose_kernel(const std::string& name);
};

}  // namespace rotor::app::heart
