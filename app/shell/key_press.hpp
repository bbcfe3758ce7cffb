#pragma once

#include <imgui.h>

#include <string>
#include <vector>

namespace rotor::app {

struct KeyPress {
  ImGuiKey position = ImGuiKey_None;  // named as on a US keyboard
  ImGuiKeyChord modifiers = 0;
  std::string label;   // what the key types by itself in the user's layout, if anything
  char32_t typed = 0;  // what it typed with these modifiers, if anything
  bool repeated = false;

  // Whether what it means depends on what it typed.
  bool needs_character() const;
  // The shortcuts that it may stand for, likeliest first: by what it typed, then by its label. Its position counts
  // only in the row of digits and for keys with no Latin label, so that French and Russian keyboards reach them all.
  std::vector<ImGuiKeyChord> chords() const;
};

}  // namespace rotor::app
