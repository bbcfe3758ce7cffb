#include "app/shell/shortcuts.hpp"

#include "app/ui/widgets.hpp"

namespace rotor::app {
namespace {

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

void run_shortcuts(const KeyPress& press, std::span<const Shortcut> shortcuts) {
  for (const ImGuiKeyChord chord : press.chords()) {
    bool found = false;
    for (const Shortcut& shortcut : shortcuts) {
      if (shortcut.key != chord || !shortcut.action) continue;
      found = true;
      if (shortcut.repeats || !press.repeated) shortcut.action();
    }
    if (found) return;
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
  const ImVec2 size{std::min(ui::px(1400), screen.x * 0.96F), std::min(ui::px(760), screen.y * 0.96F)};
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
