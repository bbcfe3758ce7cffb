#include "app/shell/shortcuts.hpp"

#include <imgui_internal.h>

#include "app/ui/widgets.hpp"

namespace rotor::app {
namespace {

// A slow frame may also hold the release of Ctrl, after which Ctrl+S would read as S.
ImGuiKeyChord modifiers_at_press_of(ImGuiKey key) {
  ImGuiKeyChord modifiers = ImGui::GetIO().KeyMods;
  for (int i = GImGui->InputEventsTrail.Size - 1; i >= 0; --i) {
    const ImGuiInputEvent& event = GImGui->InputEventsTrail[i];
    if (event.Type != ImGuiInputEventType_Key) continue;
    if (event.Key.Key == key && event.Key.Down) return modifiers;
    modifiers ^= event.Key.Key & ImGuiMod_Mask_;
  }
  return ImGui::GetIO().KeyMods;  // the key is repeating
}

void list(std::span<const Shortcut> shortcuts) {
  const float left = ImGui::GetCursorPosX();
  for (const Shortcut& shortcut : shortcuts) {
    if (shortcut.key_name.empty()) continue;
    {
      const ui::FontScope bold(ui::Face::bold);
      ui::text(shortcut.key_name, ui::palette().accent);
    }
    ImGui::SameLine();
    ImGui::SetCursorPosX(left + ui::px(190));
    ui::text(shortcut.meaning);
  }
}

}  // namespace

void run_shortcuts(std::span<const Shortcut> shortcuts) {
  if (ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return;
  for (const Shortcut& shortcut : shortcuts) {
    const auto key = static_cast<ImGuiKey>(shortcut.key & ~ImGuiMod_Mask_);
    if (!shortcut.action || !ImGui::IsKeyPressed(key, shortcut.repeats)) continue;
    if (modifiers_at_press_of(key) == (shortcut.key & ImGuiMod_Mask_)) shortcut.action();
  }
}

void draw_help(bool& open, const std::string& panel_title, std::span<const Shortcut> panel,
               std::span<const Shortcut> everywhere) {
  if (!open) return;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(screen);
  ImGui::SetNextWindowBgAlpha(0.8F);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::Begin("help", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  const ImVec2 size{std::min(ui::px(1400), screen.x * 0.96F), std::min(ui::px(700), screen.y * 0.96F)};
  ui::Rect right{(screen - size) / 2, (screen + size) / 2};
  const ui::Rect left = ui::cut_left(right, size.x * 0.53F);
  ui::card("panel", left, [&] {
    ui::title(panel_title);
    list(panel);
    ui::name_widget("Help: panel");
  });
  ui::card("everywhere", right, [&] {
    ui::title("Everywhere");
    list(everywhere);
  });
  if (!ImGui::IsWindowAppearing() && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::IsAnyItemHovered())
    open = false;
  ImGui::End();
}

}  // namespace rotor::app
