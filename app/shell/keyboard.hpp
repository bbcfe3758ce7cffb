#pragma once

#include <deque>

#include "app/shell/key_press.hpp"
#include "support/stopwatch.hpp"

namespace rotor::app {

// Pairs each key press with the character that it typed, which ImGui does not, and keeps them in order for shortcuts.
class Keyboard {
 public:
  // Call it before ImGui hears of the key.
  void press(KeyPress press);
  void type(char32_t character);

  // The presses that belong to this frame. ImGui spreads a burst of input over frames, and these keep in step with it.
  std::vector<KeyPress> take();
  bool has_presses() const { return !queue_.empty(); }

 private:
  struct Entry {
    KeyPress press;
    ImU32 imgui_event;
    Stopwatch age;
  };

  std::deque<Entry> queue_;
};

}  // namespace rotor::app
