#pragma once

#include "app/shell/panel.hpp"

namespace rotor::app {

// The buttons and keys that go through a run, which are the same in every panel.
struct Transport {
  struct Move {
    std::function<void()> action;  // none leaves its button out
    std::string meaning;
    std::string disabled_because;
  };

  bool playing = false;
  Move reset, back, play, step, to_the_end;

  // Leaves the cursor on their line, for a slider or a timeline.
  void draw_buttons(float design_width = 118) const;
  // Before the panel's own. Page Up and Page Down are what a presenter's remote sends.
  std::vector<Shortcut> shortcuts_and(const std::vector<Shortcut>& others) const;
};

}  // namespace rotor::app
