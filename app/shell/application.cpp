#include "app/shell/application.hpp"

#include <fmt/ranges.h>
#include <imgui_internal.h>

#include <algorithm>

#include "app/shell/settings_merge.hpp"
#include "app/shell/shortcuts.hpp"
#include "app/shell/ui_scale.hpp"
#include "app/ui/field_errors.hpp"
#include "app/ui/widgets.hpp"
#include "render/capture.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/home_folder.hpp"

namespace rotor::app {
namespace {

constexpr double awake_seconds = 0.6;  // after an event: long enough for a tooltip to appear
constexpr double poll_seconds = 0.25;
constexpr std::chrono::milliseconds short_wait(2);

render::Image read_screen(ui::Rect area) {
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec2 min = ImClamp(area.min, {}, io.DisplaySize) * io.DisplayFramebufferScale;
  const ImVec2 max = ImClamp(area.max, {}, io.DisplaySize) * io.DisplayFramebufferScale;
  return render::read_pixels(
      static_cast<int>(min.x), static_cast<int>(io.DisplaySize.y * io.DisplayFramebufferScale.y - max.y),
      std::max(static_cast<int>(max.x - min.x), 1), std::max(static_cast<int>(max.y - min.y), 1));
}

ui::Rect whole_window() { return {{}, ImGui::GetIO().DisplaySize}; }

std::vector<std::string> extensions_of(const std::vector<std::unique_ptr<Panel>>& panels) {
  std::vector<std::string> all;
  for (const auto& panel : panels) std::ranges::copy(panel->extensions(), std::back_inserter(all));
  return all;
}

// They would cover what a key has just changed, so they wait until the pointer is used again.
void hide_tooltips_after_keys(bool key_pressed) {
  const bool pointer_used = std::ranges::any_of(
      GImGui->InputEventsTrail, [](const ImGuiInputEvent& event) { return event.Source == ImGuiInputSource_Mouse; });
  constexpr float usual_delay_seconds = 0.15F;
  if (key_pressed || pointer_used) ImGui::GetStyle().HoverDelayShort = key_pressed ? FLT_MAX : usual_delay_seconds;
}

}  // namespace

Application::Application(std::optional<WindowSize> size, const MakePanels& make_panels) : window_(size) {
  const auto [settings, complaint] = load_settings();
  services_.settings = saved_settings_ = settings;
  if (!complaint.empty()) services_.notices.error(complaint);
  // After a panel throws in mid-frame, ImGui is put back in order without complaint.
  ImGui::GetIO().ConfigErrorRecoveryEnableAssert = ImGui::GetIO().ConfigErrorRecoveryEnableTooltip = false;
  // Tab and Ctrl+Tab are shortcuts here, and must not move ImGui's focus too.
  GImGui->ConfigNavWindowingKeyNext = GImGui->ConfigNavWindowingKeyPrev = 0;
  panels_ = make_panels(services_);
  bring_to_front(*panels_.front());
}

void Application::run() {
  while (!window_.closing()) turn();
}

bool Application::turn() {
  if (window_.minimised() != minimised_) {
    minimised_ = !minimised_;
    front_->set_visible(!minimised_);
  }
  const bool awake =
      front_->animating() || loading() || since_event_.seconds() < awake_seconds || ImGui::IsAnyMouseDown();
  if (minimised_ || !awake) {
    bool needed = window_.wait_for_events(poll_seconds);
    if (minimised_) return false;
    guarded([&] { needed |= front_->poll(); });
    if (!services_.notices.drop_expired() && !needed) return false;
    since_event_.restart();
  }
  frame();
  return true;
}

std::vector<std::string> Application::finish() {
  constexpr double patience_seconds = 30, seconds_to_read = 1;
  const Stopwatch closing;
  const auto patient = [&] { return closing.seconds() < patience_seconds; };
  loader_->cancel();
  while ((!GImGui->InputEventsQueue.empty() || window_.keyboard().has_presses()) && patient()) frame();
  for (const auto& panel : panels_) {
    const auto* const exporter = dynamic_cast<FilePanel*>(panel.get());
    if (exporter == nullptr || !exporter->exporting()) continue;
    bring_to_front(*panel);
    while (exporter->exporting() && patient()) frame();
    if (exporter->exporting()) services_.notices.error("the picture was not ready in time, and is not saved");
  }
  guarded([&] { save_changed_settings(); });

  // As the panels go they run the commands that they still hold and end their recordings, which starts more exports.
  loader_.reset();
  front_ = nullptr;
  panels_.clear();
  while (services_.exports.unfinished() > 0) std::this_thread::sleep_for(short_wait);

  std::vector<std::string> errors;
  for (const Notices::Notice& notice : services_.notices.current()) {
    if (notice.is_error && notice.age.seconds() < closing.seconds() + seconds_to_read) errors.push_back(notice.text);
  }
  return errors;
}

void Application::frame(render::Image* picture) {
  guarded([&] { show_loaded_file(); });
  draw_frame(picture);
}

void Application::draw_frame(render::Image* picture) {
  ui::apply_theme(services_.settings.dark, ui_scale());
  window_.begin_frame();
  if (!GImGui->InputEventsTrail.empty()) since_event_.restart();
  ui::clear_widget_rects();
  draw();
  window_.render();
  if (picture != nullptr) *picture = read_screen(whole_window());
  guarded([&] { save_screen_exports(); });
  window_.present();
  if (!ImGui::IsAnyItemActive()) guarded([&] { save_changed_settings(); });
  count_frame();
}

float Application::ui_scale() const {
  const float fitted = fitted_scale(window_.size(), window_.display_scale());
  // The back row gets the room that the controls leave.
  constexpr float larger_when_presenting = 1.2F;
  return fitted * (services_.presenting ? larger_when_presenting : 1) * static_cast<float>(services_.settings.ui_size);
}

void Application::guarded(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    services_.notices.error(describe(error));
  }
}

void Application::handle_keys() {
  const std::vector<KeyPress> presses = window_.keyboard().take();
  hide_tooltips_after_keys(!presses.empty());
  for (const KeyPress& press : presses) {
    const bool in_dialog = services_.wants_open_dialog || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    if (in_dialog || ImGui::GetIO().WantTextInput) return;
    guarded([&] {
      std::vector<Shortcut> all = shortcuts();
      std::ranges::move(front_->shortcuts(), std::back_inserter(all));
      run_shortcuts(press, all);
    });
  }
}

void Application::draw() {
  for (const auto& file : window_.take_dropped_files()) guarded([&] { open(file); });
  handle_keys();

  ImGui::SetNextWindowPos({});
  ImGui::SetNextWindowSize(whole_window().max);
  ImGui::Begin("Rotor", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PushItemFlag(ImGuiItemFlags_NoTabStop, true);
  ui::Rect rest{ui::px(12, 10), whole_window().max - ui::px(12, 10)};
  if (!services_.presenting) {
    draw_top_bar(ui::cut_top(rest, ImGui::GetFrameHeight()));
    draw_status_line(ui::cut_bottom(rest, ui::px(ui::small_text)));
  }
  ImGuiErrorRecoveryState before_panel;
  ImGui::ErrorRecoveryStoreState(&before_panel);
  guarded([&] { front_->draw(rest); });
  ImGui::ErrorRecoveryTryToRecoverState(&before_panel);

  if (std::exchange(services_.wants_open_dialog, false))
    open_dialog_.show(expand_home(services_.settings.export_folder), extensions_of(panels_));
  if (const auto file = open_dialog_.draw()) guarded([&] { open(*file); });
  ImGui::PopItemFlag();
  ImGui::End();

  if (help_open_) draw_help(help_open_, front_->title(), front_->shortcuts(), shortcuts());
  for (std::string& error : ui::take_field_errors()) services_.notices.error(std::move(error));
  services_.notices.drop_expired();
  if (!services_.screen_exports.empty()) return;
  loader_->draw();
  services_.notices.draw();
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
    const float wide = ui::px(104), narrow = ui::px(52), spacing = ImGui::GetStyle().ItemSpacing.x;
    ImGui::SameLine(bar.size().x - 4 * wide - 2 * narrow - 5 * spacing);
    if (ui::button("Open", "Open a file (Ctrl+O)", {wide})) services_.wants_open_dialog = true;
    ImGui::SameLine();
    if (ui::button("A−", "Smaller text and controls (Ctrl -)", {narrow})) resize_ui(-0.1);
    ImGui::SameLine();
    if (ui::button("A+", "Larger text and controls (Ctrl +)", {narrow})) resize_ui(0.1);
    ImGui::SameLine();
    if (ui::button(settings.dark ? "Light" : "Dark", "Change the theme (L)", {wide})) settings.dark = !settings.dark;
    ImGui::SameLine();
    if (ui::button("Keys", "List the keys (F1)", {wide})) help_open_ = true;
    ImGui::SameLine();
    if (ui::button("Present", "Full screen, with the controls hidden (F11)", {wide})) set_presenting(true);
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

std::vector<Shortcut> Application::shortcuts() {
  const auto next_panel = [this] {
    const auto at = std::ranges::find(panels_, front_, &std::unique_ptr<Panel>::get) - panels_.begin();
    bring_to_front(*panels_[(at + 1) % panels_.size()]);
  };
  const auto escape = [this] {
    if (std::exchange(help_open_, false)) return;
    loading() ? loader_->cancel() : set_presenting(false);
  };
  std::vector<Shortcut> keys{
      {ImGuiKey_F1, "F1", "Show or hide this list", [this] { help_open_ = !help_open_; }},
      {ImGuiMod_Shift | ImGuiKey_Slash, "", "", [this] { help_open_ = !help_open_; }},
      {ImGuiKey_F11, "F11", "Present on the whole screen", [this] { set_presenting(!services_.presenting); }},
      {ImGuiKey_Escape, "Esc", "Stop loading or presenting", escape},
      {ImGuiMod_Ctrl | ImGuiKey_Tab, "Ctrl+Tab", "Next panel", next_panel},
      {ImGuiMod_Ctrl | ImGuiKey_O, "Ctrl+O", "Open a file", [this] { services_.wants_open_dialog = true; }},
      {ImGuiMod_Shift | ImGuiKey_P, "Shift+P", "Save the whole window as a PNG",
       [this] { services_.screen_exports.push_back({whole_window(), "window"}); }},
      {ImGuiKey_L, "L", "Light or dark theme", [this] { services_.settings.dark = !services_.settings.dark; }},
      {ImGuiMod_Ctrl | ImGuiKey_Equal, "Ctrl +", "Larger text and controls", [this] { resize_ui(0.1); }},
      {ImGuiMod_Ctrl | ImGuiKey_Minus, "Ctrl -", "Smaller text and controls", [this] { resize_ui(-0.1); }},
      {ImGuiMod_Ctrl | ImGuiKey_Q, "Ctrl+Q", "Quit", [this] { window_.close(); }},
  };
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

void Application::bring_to_front(Panel& panel) {
  front_ = &panel;
  for (const auto& each : panels_) each->set_visible(each.get() == front_);
}

void Application::show_panel(const std::string& name) {
  std::vector<std::string> names;
  for (const auto& panel : panels_) {
    if (panel->name() == name) return bring_to_front(*panel);
    names.push_back(panel->name());
  }
  refuse("there is no panel '{}'; choose from {}", name, fmt::join(names, ", "));
}

void Application::open(const std::filesystem::path& file) {
  const std::string extension = lower_case_extension(file);
  for (const auto& panel : panels_) {
    if (std::ranges::count(panel->extensions(), extension) == 0) continue;
    return loader_->start(*panel, file);
  }
  refuse("cannot open {}: Rotor opens {} files", file.string(), fmt::join(extensions_of(panels_), ", "));
}

void Application::open_and_wait(const std::filesystem::path& file) {
  constexpr double seconds_without_frames = 0.2;  // so that a small file is the first thing to be seen
  open(file);
  for (const Stopwatch waited; loader_->reading() && !window_.closing(); show_loaded_file())
    waited.seconds() < seconds_without_frames ? std::this_thread::sleep_for(short_wait) : draw_frame(nullptr);
}

void Application::show_loaded_file() {
  if (Panel* const panel = loader_->update()) bring_to_front(*panel);
}

void Application::set_presenting(bool presenting) {
  if (presenting && !services_.presenting) services_.notices.info("Esc brings the controls back. F1 lists the keys.");
  services_.presenting = presenting;
  window_.set_full_screen(presenting);
}

void Application::resize_ui(double change) {
  double& size = services_.settings.ui_size;
  size = std::clamp(std::round((size + change) * 10) / 10, Settings::min_ui_size, Settings::max_ui_size);
}

void Application::save_screen_exports() {
  for (const auto& [area, name] : std::exchange(services_.screen_exports, {})) {
    services_.exports.save_png(name, read_screen(area), front_->image_notes());
  }
}

void Application::save_changed_settings() {
  if (services_.settings == saved_settings_) return;
  save_changes(services_.settings, std::exchange(saved_settings_, services_.settings));
}

void Application::count_frame() {
  ++frames_counted_;
  if (const double seconds = since_count_.seconds(); seconds >= 0.5) {
    services_.frames_a_second = std::exchange(frames_counted_, 0) / seconds;
    since_count_.restart();
  }
}

}  // namespace rotor::app
