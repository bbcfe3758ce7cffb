#pragma once

#include "app/shell/panel.hpp"

namespace rotor::app::heart {

// ← and →, and the Page Up and Down that a presenter's remote sends, to move by -1 and 1.
inline std::vector<Shortcut> paging_keys(const std::string& key_name, const std::string& meaning,
                                         const std::function<void(int)>& move_by, bool repeats = false) {
  const auto back = std::bind_front(move_by, -1), forward = std::bind_front(move_by, 1);
  return {{ImGuiKey_LeftArrow, key_name, meaning, back, repeats},
          {ImGuiKey_PageUp, "", "", back, repeats},
          {ImGuiKey_RightArrow, "", "", forward, repeats},
          {ImGuiKey_PageDown, "", "", forward, repeats}};
}

}  // namespace rotor::app::heart
