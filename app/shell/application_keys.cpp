#include <imgui_internal.h>

#include <algorithm>

#include "app/shell/application.hpp"
#include "app/shell/screen.hpp"
#include "app/shell/shortcuts.hpp"

namespace rotor::app {
namespace {

// They would cover what a key has just changed, so they wait until the pointer is used again.
void hide_tooltips_after_keys(bool key_pressed) {
  const bool pointer_used = std::ranges::any_of(
      GImGui->InputEventsTrail, [](const ImGuiInputEvent& event) { return event.Source == ImGuiInputSource_Mouse; });
  constexpr float usual_delay_seconds = 0.15F;
  if (key_pressed || pointer_used) ImGui::GetStyle().HoverDelayShort = key_pressed ? FLT_MAX : usual_delay_seconds;
}

}  // namespace

void Application::handle_keys() {
  const std::vector<KeyPress> presses = window_->keyboard().take();
  hide_tooltips_after_keys(!presses.empty());
  for (const KeyPress& press : presses) {
    const bool in_dialog =
        services_.wants_open_dialog || services_.prompt || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    if (is_blank_) {
      if (!press.repeated) set_blank(false);
    } else if (!in_dialog && !ImGui::GetIO().WantTextInput) {
      guarded([&] {
        std::vector<Shortcut> all = shortcuts();
        std::ranges::move(panel_shortcuts(), std::back_inserter(all));
        run_shortcuts(press, all);
      });
    }
  }
}

// A lecture takes the clicker's keys.
std::vector<Shortcut> Application::panel_shortcuts() {
  std::vector<Shortcut> keys = front_->shortcuts();
  if (!lecture_->is_open()) return keys;
  std::erase_if(keys, [](const Shortcut& key) { return key.key == ImGuiKey_PageUp || key.key == ImGuiKey_PageDown; });
  for (Shortcut& key : keys) key.meaning.resize(std::min(key.meaning.find("; also Page Up"), key.meaning.size()));
  return keys;
}

std::vector<Shortcut> Application::shortcuts() {
  const auto next_panel = [this] {
    const auto at = std::ranges::find(panels_, front_, &std::unique_ptr<Panel>::get) - panels_.begin();
    bring_to_front(*panels_[(at + 1) % panels_.size()]);
  };
  const auto toggle_presenting = [this] { set_presenting(!services_.presenting); };
  const auto escape = [this] {
    if (std::exchange(help_open_, false)) return;
    loading() ? loader_->cancel() : set_presenting(false);
  };
  std::vector<Shortcut> keys{
      {ImGuiKey_F1, "F1", "Show or hide this list", [this] { help_open_ = !help_open_; }},
      {ImGuiMod_Shift | ImGuiKey_Slash, "", "", [this] { help_open_ = !help_open_; }},
      {ImGuiKey_F5, "F5  F11", "Present on the whole screen", toggle_presenting},
      {ImGuiMod_Shift | ImGuiKey_F5, "", "", toggle_presenting},
      {ImGuiKey_F11, "", "", toggle_presenting},
      {ImGuiKey_B, "B  .", "Blank the screen, until any key", [this] { set_blank(true); }},
      {ImGuiKey_Period, "", "", [this] { set_blank(true); }},
      {ImGuiKey_Escape, "Esc", "Stop loading or presenting", escape},
      {ImGuiMod_Ctrl | ImGuiKey_Tab, "Ctrl+Tab", "Next panel; in a browser, Ctrl+→", next_panel},
      {ImGuiMod_Ctrl | ImGuiKey_RightArrow, "", "", next_panel},
      {ImGuiMod_Ctrl | ImGuiKey_O, "Ctrl+O", "Open a file", [this] { services_.wants_open_dialog = true; }},
      {ImGuiMod_Shift | ImGuiKey_P, "Shift+P", "Save the whole window as a PNG",
       [this] { services_.screen_exports.push_back({whole_window(), "window"}); }},
      {ImGuiMod_Ctrl | ImGuiKey_E, "Ctrl+E", "Save the charts as PNG, SVG and CSV",
       [this] { services_.charts.save_all(); }},
      {ImGuiMod_Ctrl | ImGuiKey_K, "Ctrl+K", "Add this as a cue", [this] { lecture_->ask_to_add_cue(front_->name()); }},
      {ImGuiMod_Shift | ImGuiKey_Q, "Shift+Q", "The audience's address and QR code", [this] { share_dialog_.show(); }},
      {ImGuiKey_L, "L", "Light or dark theme", [this] { services_.settings.dark = !services_.settings.dark; }},
      {ImGuiMod_Ctrl | ImGuiKey_Equal, "Ctrl +", "Larger text and controls", [this] { resize_ui(0.1); }},
      {ImGuiMod_Ctrl | ImGuiKey_Minus, "Ctrl -", "Smaller text and controls", [this] { resize_ui(-0.1); }},
  };
  if (!window_->headless())
    keys.push_back({ImGuiMod_Ctrl | ImGuiKey_Q, "Ctrl+Q", "Quit", [this] { window_->close(); }});
  if (lecture_->is_open()) {
    keys.insert(keys.begin(), {{ImGuiKey_PageDown, "Page Down", "Next cue", [this] { lecture_->go_by(1); }},
                               {ImGuiKey_PageUp, "Page Up", "Previous cue", [this] { lecture_->go_by(-1); }}});
  }
  for (const auto& panel : panels_) {
    for (const Panel::GlobalShortcut& global : panel->global_shortcuts()) {
      keys.push_back({global.key, global.key_name, global.meaning, [this, &panel, action = global.action] {
                        const bool was_in_front = front_ == panel.get();
                        bring_to_front(*panel);
                        action(was_in_front);
                      }});
    }
  }
  return keys;
}

}  // namespace rotor::app
