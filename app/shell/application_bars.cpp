#include <fmt/format.h>

#include "app/lecture/lecture_ui.hpp"
#include "app/shell/application.hpp"
#include "app/ui/menu.hpp"

namespace rotor::app {
namespace {

void draw_recent_files(Services& services, float width) {
  const std::vector<std::string>& recent = services.settings.recent_files;
  const auto entries = [&] {
    std::vector<ui::Choice> files;
    files.reserve(recent.size());
    for (const std::string& file : recent) files.push_back({std::filesystem::path(file).filename(), file});
    return files.empty() ? std::vector<ui::Choice>{{"No recent files", "", "Files that you open are listed here"}}
                         : files;
  };
  if (const int chosen = ui::menu("Recent files", "", "Recent files", entries, width, ui::px(420)); chosen >= 0)
    services.files_to_open.emplace_back(recent[chosen]);
}

}  // namespace

void Application::draw_bars(ui::Rect& rest) {
  if (services_.presenting) {
    if (lecture_->is_open()) draw_caption(*lecture_, ui::cut_bottom(rest, ui::px(58)), true);
    return;
  }
  draw_top_bar(ui::cut_top(rest, ImGui::GetFrameHeight()));
  const ui::Rect line = ui::cut_bottom(rest, ui::px(ui::small_text));
  lecture_->is_open() ? draw_caption(*lecture_, {line.min - ui::px(0, 8), line.max + ui::px(0, 8)}, false)
                      : draw_status_line(line);
}

void Application::draw_top_bar(ui::Rect bar) {
  Settings& settings = services_.settings;
  ui::area("top bar", bar, [&] {
    ui::draw_label(*ImGui::GetWindowDrawList(), "Rotor", {bar.min.x + ui::px(4), bar.centre().y}, {0, 0.5F}, ui::px(32),
                   ui::palette().accent);
    ImGui::Dummy(ui::px(100, 1));
    for (const auto& panel : panels_) {
      ImGui::SameLine();
      if (ui::button(panel->title(), "Ctrl+Tab goes to the next panel", {.selected = panel.get() == front_}))
        bring_to_front(*panel);
    }
    // In widths of a plain button, which shrinks where the bar is tight.
    constexpr float menu = 1.5F, narrow = 0.5F, present = 1.2F, all = menu + 3 * narrow + 4 + present;
    const float gaps = 9 * ImGui::GetStyle().ItemSpacing.x;
    const float width = std::clamp(std::floor((bar.max.x - ImGui::GetItemRectMax().x - gaps) / all), 2.0F, ui::px(88));
    ImGui::SameLine(bar.size().x - all * width - gaps + ImGui::GetStyle().ItemSpacing.x);
    guarded([&] { draw_lecture_menu(*lecture_, services_, front_->name(), menu * width); });
    const auto button = [&](const char* label, const char* tip, float share, bool selected = false) {
      ImGui::SameLine();
      return ui::button(label, tip, {share * width, selected});
    };
    if (button("Open", "Open a file (Ctrl+O)", 1)) services_.wants_open_dialog = true;
    ImGui::SameLine();
    draw_recent_files(services_, narrow * width);
    if (button("A−", "Smaller text and controls (Ctrl -)", narrow)) resize_ui(-0.1);
    if (button("A+", "Larger text and controls (Ctrl +)", narrow)) resize_ui(0.1);
    if (button(settings.dark ? "Light" : "Dark", "Change the theme (L)", 1)) settings.dark = !settings.dark;
    if (button("Keys", "List the keys (F1)", 1)) help_open_ = true;
    if (button("Share", "Let the class watch in their browsers (Shift+Q)", 1, sharing_ && !window_->headless()))
      share_dialog_.show();
    if (button("Present", "Full screen, with the controls hidden (F5)", present)) set_presenting(true);
  });
}

void Application::draw_status_line(ui::Rect line) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto write = [&](const std::string& words, float x, float anchor) {
    ui::draw_label(list, words, {x, line.centre().y}, {anchor, 0.5F}, ui::px(ui::small_text), ui::palette().muted, 0,
                   ui::Face::regular);
  };
  list.PushClipRect({0, 0}, {line.max.x - ui::px(150), line.max.y + ui::px(10)}, true);
  write(front_->status(), line.min.x + ui::px(4), 0);
  list.PopClipRect();
  if (front_->animating()) write(fmt::format("{:.0f} frames/s", services_.frames_a_second), line.max.x - ui::px(4), 1);
}

}  // namespace rotor::app
