#pragma once

#include "app/panels/membrane/membrane_panel.hpp"
#include "tests/app/window_driver.hpp"

namespace rotor::test {

inline constexpr ImU32 answer_colour = IM_COL32(90, 245, 175, 255);

// These need the Membranes panel in front.
inline app::psys::Controller& controller_of(WindowDriver& window) {
  return dynamic_cast<app::MembranePanel&>(window.application().panel()).controller();
}

// What is on show once everything asked for has been done.
inline const membrane::Snapshot& idle_system(WindowDriver& window) {
  int idle_frames = 0;
  window.until([&] { return (idle_frames = window.application().panel().animating() ? 0 : idle_frames + 1) > 2; });
  return *controller_of(window).snapshot();
}

}  // namespace rotor::test
