#include "app/shell/transport.hpp"

#include "app/ui/widgets.hpp"

namespace rotor::app {

void Transport::draw_buttons(float design_width) const {
  const auto button = [&](const char* label, const Move& move) {
    if (!move.action) return;
    if (ui::button(label, move.meaning, {ui::px(design_width), &move == &play, move.disabled_because})) move.action();
    ImGui::SameLine();
  };
  button("Reset", reset);
  button("Back", back);
  button(playing ? "Pause" : "Play", play);
  button("Step", step);
  button("To the end", to_the_end);
}

std::vector<Shortcut> Transport::shortcuts_and(const std::vector<Shortcut>& others) const {
  std::vector<Shortcut> keys{{ImGuiKey_Space, "Space", "Play or pause", play.action},
                             {ImGuiKey_LeftArrow, "←  →", "Back or on; also Page Up and Down", back.action, true},
                             {ImGuiKey_PageUp, "", "", back.action, true},
                             {ImGuiKey_RightArrow, "", "", step.action, true},
                             {ImGuiKey_PageDown, "", "", step.action, true},
                             {ImGuiKey_N, "", "", step.action, true},
                             {ImGuiKey_R, "R  Home", "Reset", reset.action},
                             {ImGuiKey_Home, "", "", reset.action},
                             {ImGuiKey_End, "End", "To the end", to_the_end.action}};
  keys.insert(keys.end(), others.begin(), others.end());
  return keys;
}

}  // namespace rotor::app
