#include <fmt/ranges.h>

#include <algorithm>

#include "app/lecture/lecture_file.hpp"
#include "app/shell/application.hpp"
#include "sim/membrane/spiking/websnapse.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/home_folder.hpp"

namespace rotor::app {

std::vector<std::string> Application::extensions() const {
  std::vector<std::string> all;
  for (const auto& panel : panels_) std::ranges::copy(panel->extensions(), std::back_inserter(all));
  return all;
}

void Application::open(const std::filesystem::path& file) {
  if (std::error_code ignored; is_regular_file(file, ignored) && !(sharing_ && sharing_->is_upload(file)))
    services_.settings.add_recent_file(file);
  if (lecture::is_lecture_file(file)) return lecture_->open(file);
  std::string extension = lower_case_extension(file);
  // WebSnapse's files share their extension with benchmarks, and belong with the other P systems.
  if (extension == ".json" && membrane::spiking::looks_like_websnapse(file)) extension = ".pli";
  for (const auto& panel : panels_) {
    if (std::ranges::count(panel->extensions(), extension) == 0) continue;
    return loader_->start(*panel, file);
  }
  refuse("cannot open {}: Rotor opens {} files", file.string(), fmt::join(extensions(), ", "));
}

void Application::open_and_wait(const std::filesystem::path& file) {
  constexpr double seconds_without_frames = 0.2;  // so that a small file is the first thing to be seen
  open(file);
  for (const Stopwatch waited; loader_->reading() && !window_->closing(); show_loaded_file())
    waited.seconds() < seconds_without_frames ? std::this_thread::sleep_for(std::chrono::milliseconds(2))
                                              : draw_frame(nullptr);
}

void Application::show_loaded_file() {
  if (Panel* const panel = loader_->update()) bring_to_front(*panel);
}

void Application::open_waiting_files() {
  for (const auto& file : window_->take_dropped_files()) guarded([&] { open(file); });
  for (const auto& file : std::exchange(services_.files_to_open, {})) guarded([&] { open(file); });
}

// The desktop's dialog might open behind a window that fills the screen.
void Application::draw_open_dialog() {
  const std::filesystem::path export_folder = expand_home(services_.settings.export_folder);
  const std::vector<std::string>& recent = services_.settings.recent_files;
  if (std::exchange(services_.wants_open_dialog, false)) {
    if (window_->headless() || services_.presenting || !DesktopDialog::has_desktop()) {
      open_dialog_.show(export_folder, extensions());
    } else {
      guarded([&] {
        desktop_dialog_.show(recent.empty() ? export_folder : std::filesystem::path(recent[0]).parent_path(),
                             extensions());
      });
    }
  }
  if (const auto answer = desktop_dialog_.take_answer()) {
    if (!answer->was_shown) open_dialog_.show(export_folder, extensions());
    if (answer->file) guarded([&] { open(*answer->file); });
  }
  std::function<void()> upload;
  if (window_->headless() && sharing_) upload = [this] { sharing_->ask_for_file(); };
  if (const auto file = open_dialog_.draw(upload)) guarded([&] { open(*file); });
}

}  // namespace rotor::app
