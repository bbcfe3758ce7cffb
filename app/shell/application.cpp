#include "app/shell/application.hpp"

#include <fmt/ranges.h>
#include <imgui_internal.h>

#include <algorithm>

#include "app/shell/screen.hpp"
#include "app/shell/settings_merge.hpp"
#include "app/shell/shortcuts.hpp"
#include "app/shell/ui_scale.hpp"
#include "app/ui/field_errors.hpp"
#include "app/ui/widgets.hpp"
#include "support/error.hpp"

namespace rotor::app {
namespace {

constexpr double awake_seconds = 0.6;  // after an event: long enough for a tooltip to appear
constexpr double poll_seconds = 0.25;

}  // namespace

Application::Application(std::unique_ptr<Window> window, const MakePanels& make_panels) : window_(std::move(window)) {
  const auto [settings, complaint] = load_settings();
  services_.settings = saved_settings_ = settings;
  if (!complaint.empty()) services_.notices.error(complaint);
  // After a panel throws in mid-frame, ImGui is put back in order without complaint.
  ImGui::GetIO().ConfigErrorRecoveryEnableAssert = ImGui::GetIO().ConfigErrorRecoveryEnableTooltip = false;
  // Tab and Ctrl+Tab are shortcuts here, and must not move ImGui's focus too.
  GImGui->ConfigNavWindowingKeyNext = GImGui->ConfigNavWindowingKeyPrev = 0;
  panels_ = make_panels(services_);
  bring_to_front(*panels_.front());
  std::vector<lecture::CuedPanel> panels;
  panels.reserve(panels_.size());
  for (const auto& panel : panels_) {
    panels.push_back({panel->name(), panel->extensions(), panel->cue_controls(),
                      [this, &panel] { bring_to_front(*panel); },
                      [this, &panel](const std::filesystem::path& file) { loader_->start(*panel, file); }});
  }
  lecture_.emplace(services_, std::move(panels));
}

const serve::Addresses& Application::share(const serve::ServerOptions& options) {
  sharing_ = std::make_unique<serve::Sharing>(options, *window_, services_.notices);
  return sharing_->addresses();
}

void Application::run() {
  while (!window_->closing()) turn();
}

bool Application::turn() {
  exchange_with_browsers();
  const bool is_unseen = window_->minimised() && !(sharing_ && sharing_->is_watched());
  if (std::exchange(is_unseen_, is_unseen) != is_unseen) {
    bring_to_front(*front_);
    since_event_.restart();
  }
  const bool works = front_->animating() || lecture_->is_preparing(front_->name()) || services_.charts.busy();
  const bool awake =
      (works && !is_blank_) || loading() || since_event_.seconds() < awake_seconds || ImGui::IsAnyMouseDown();
  if (is_unseen || !awake) {
    bool needed = window_->wait_for_events(poll_seconds);
    if (is_unseen) return false;
    guarded([&] { needed |= (!is_blank_ && front_->poll()) || lecture_->poll(); });
    if (!services_.notices.drop_expired() && !needed) return false;
    since_event_.restart();
  }
  frame();
  return true;
}

void Application::exchange_with_browsers() {
  for (const std::filesystem::path& file : services_.exports.take_saved()) {
    if (sharing_) sharing_->offer_download(file);
  }
  if (sharing_) sharing_->apply_input();
}

std::vector<std::string> Application::finish() {
  constexpr double patience_seconds = 30, seconds_to_read = 1;
  const Stopwatch closing;
  const auto patient = [&] { return closing.seconds() < patience_seconds; };
  loader_->cancel();
  while ((!GImGui->InputEventsQueue.empty() || window_->keyboard().has_presses()) && patient()) frame();
  is_blank_ = is_unseen_ = false;
  while (services_.charts.busy()) frame();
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
  lecture_.reset();
  front_ = nullptr;
  panels_.clear();
  while (services_.exports.unfinished() > 0) std::this_thread::sleep_for(std::chrono::milliseconds(2));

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
  exchange_with_browsers();
  ui::apply_theme(services_.settings.dark, ui_scale());
  services_.charts.prepare_frame();
  window_->begin_frame();
  if (!GImGui->InputEventsTrail.empty()) since_event_.restart();
  ui::clear_widget_rects();
  services_.frame_is_read = picture != nullptr;
  draw();
  window_->render();
  if (picture != nullptr) *picture = read_screen(whole_window());
  if (sharing_ && sharing_->is_watched()) sharing_->show(read_screen(whole_window()), services_.presenting);
  guarded([&] { save_screen_exports(); });
  window_->present();
  if (!ImGui::IsAnyItemActive()) guarded([&] { save_changed_settings(); });
  count_frame();
}

float Application::ui_scale() const {
  const float fitted = fitted_scale(window_->size(), window_->display_scale());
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

void Application::draw() {
  open_waiting_files();
  handle_keys();
  services_.charts.ask_for_data();
  if (is_blank_) return draw_blank();
  guarded([&] { lecture_->update(front_->name(), loading()); });

  ImGui::SetNextWindowPos({});
  ImGui::SetNextWindowSize(whole_window().max);
  ImGui::Begin("Rotor", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PushItemFlag(ImGuiItemFlags_NoTabStop, true);
  ui::Rect rest{ui::px(12, 10), whole_window().max - ui::px(12, 10)};
  draw_bars(rest);
  ImGuiErrorRecoveryState before_panel;
  ImGui::ErrorRecoveryStoreState(&before_panel);
  guarded([&] { front_->draw(rest); });
  ImGui::ErrorRecoveryTryToRecoverState(&before_panel);

  draw_open_dialog();
  share_dialog_.draw(sharing_, *window_, services_.notices);
  if (services_.prompt && !services_.prompt->draw()) services_.prompt.reset();
  ImGui::PopItemFlag();
  ImGui::End();

  if (help_open_) draw_help(help_open_, front_->title(), panel_shortcuts(), shortcuts());
  for (std::string& error : ui::take_field_errors()) services_.notices.error(std::move(error));
  services_.notices.drop_expired();
  if (services_.is_exported()) return;
  if (!services_.presenting && !help_open_) services_.charts.draw_button();
  loader_->draw();
  services_.notices.draw();
}

void Application::draw_blank() {
  ImGui::GetForegroundDrawList()->AddRectFilled({}, whole_window().max, IM_COL32_BLACK);
  if (ImGui::IsMouseReleased(ImGuiMouseButton_Left)) set_blank(false);
}

void Application::set_blank(bool blank) {
  is_blank_ = blank;
  bring_to_front(*front_);
}

void Application::bring_to_front(Panel& panel) {
  front_ = &panel;
  for (const auto& each : panels_) each->set_visible(each.get() == front_ && !is_blank_ && !is_unseen_);
}

void Application::show_panel(const std::string& name) {
  std::vector<std::string> names;
  for (const auto& panel : panels_) {
    if (panel->name() == name) return bring_to_front(*panel);
    names.push_back(panel->name());
  }
  refuse("there is no panel '{}'; choose from {}", name, fmt::join(names, ", "));
}

void Application::set_presenting(bool presenting) {
  if (presenting && !services_.presenting) services_.notices.info("Esc brings the controls back. F1 lists the keys.");
  services_.presenting = presenting;
  window_->set_full_screen(presenting);
}

void Application::resize_ui(double change) {
  double& size = services_.settings.ui_size;
  size = std::clamp(std::round((size + change) * 10) / 10, Settings::min_ui_size, Settings::max_ui_size);
}

void Application::save_screen_exports() {
  for (const auto& [area, name] : std::exchange(services_.screen_exports, {})) {
    services_.exports.save_png(name, read_screen(area), front_->image_notes());
  }
  if (services_.charts.is_saving_frame()) services_.charts.save_frame(services_.exports, front_->image_notes());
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
