#include "app/shell/file_loader.hpp"

#include <fmt/format.h>

#include "app/ui/widgets.hpp"

namespace rotor::app {
namespace {
constexpr double unnoticed_seconds = 0.15;
}  // namespace

void FileLoader::start(Panel& panel, const std::filesystem::path& file) {
  const auto read = std::make_shared<std::packaged_task<FilePanel::Show()>>([&panel, file]() -> FilePanel::Show {
    if (auto* const reader = dynamic_cast<FilePanel*>(&panel)) return reader->read(file);
    return [&panel, file](const FilePanel::Loading&) { panel.open(file); };
  });
  loads_.push_back({&panel, file.filename(), read->get_future()});
  worker_.post([read, cancelled = cancellation_.get_token()](const std::stop_token&) {
    if (!cancelled.stop_requested()) (*read)();
  });
}

Panel* FileLoader::update() {
  while (busy() && !loads_.front().show.valid() && loads_.front().held_by_panel.expired()) loads_.pop_front();
  if (!busy()) return nullptr;
  Load& load = loads_.front();
  if (!load.show.valid() || load.show.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return nullptr;
  const FilePanel::Loading loading = std::make_shared<std::stop_token>(cancellation_.get_token());
  load.held_by_panel = loading;
  load.show.get()(loading);
  return load.panel;
}

void FileLoader::cancel() {
  if (!busy()) return;
  std::exchange(cancellation_, std::stop_source()).request_stop();
  notices_.info("Stopped loading " + loads_.front().name);
  loads_.clear();
}

void FileLoader::draw() {
  if (!busy() || loads_.front().age.seconds() < unnoticed_seconds) return;
  const Load& load = loads_.front();
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float width = std::min(ui::px(720), screen.x), button_width = ui::px(120);
  ImGui::SetNextWindowPos({screen.x / 2, 0.2F * screen.y}, ImGuiCond_Always, {0.5F, 0});
  ImGui::SetNextWindowSize({width, ui::card_height(ImGui::GetFrameHeight())});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ui::palette().card);
  ImGui::PushStyleColor(ImGuiCol_Border, ui::palette().accent);
  ImGui::Begin("loading", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleColor(2);
  const float room = ImGui::GetContentRegionAvail().x - button_width;
  const std::string name = ui::fitted(load.name, ImGui::GetFontSize(), room - ui::px(170));
  ImGui::AlignTextToFramePadding();
  ui::text(fmt::format("Loading {}  ·  {:.0f} s", name, load.age.seconds()));
  ImGui::SameLine(ImGui::GetStyle().WindowPadding.x + room);
  if (ui::button("Cancel##loading", "Keep what was there (Esc)", {button_width})) cancel();
  ImGui::End();
}

}  // namespace rotor::app
