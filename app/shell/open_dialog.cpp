#include "app/shell/open_dialog.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/ui/widgets.hpp"
#include "support/files.hpp"
#include "support/home_folder.hpp"

namespace rotor::app {
namespace fs = std::filesystem;

void OpenDialog::show(const fs::path& first_folder, std::vector<std::string> extensions) {
  extensions_ = std::move(extensions);
  std::error_code ignored;
  enter(!folder_.empty() ? folder_ : fs::is_directory(first_folder, ignored) ? first_folder : ".");
  opening_ = true;
}

void OpenDialog::enter(const fs::path& folder) {
  std::error_code error;
  folder_ = fs::weakly_canonical(folder, error);
  typed_ = folder_.string();
  wants_focus_ = true;
  entries_ = {{false, ".."}};
  for (fs::directory_iterator entry(folder_, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code ignored;
    const bool is_file = !entry->is_directory(ignored);
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || (is_file && std::ranges::count(extensions_, lower_case_extension(entry->path())) == 0))
      continue;
    entries_.push_back({is_file, name});
  }
  std::sort(entries_.begin() + 1, entries_.end());
}

std::optional<fs::path> OpenDialog::draw_entries() {
  std::optional<fs::path> clicked;
  ImGui::BeginChild("entries", {0, -ImGui::GetFrameHeightWithSpacing()});
  ImGuiListClipper rows;
  rows.Begin(static_cast<int>(entries_.size()));
  while (rows.Step()) {
    for (int i = rows.DisplayStart; i < rows.DisplayEnd; ++i) {
      const Entry& entry = entries_[i];
      ImGui::PushID(i);
      if (ImGui::Selectable("")) clicked = folder_ / entry.name;
      ImGui::PopID();
      ui::name_widget(entry.name);
      ui::draw_label(*ImGui::GetWindowDrawList(), entry.name + (entry.is_file ? "" : "/"),
                     ImGui::GetItemRectMin() + ui::px(8, 4), {0, 0}, ImGui::GetFontSize(),
                     entry.is_file ? ui::palette().text : ui::palette().muted, 0, ui::Face::regular);
    }
  }
  ImGui::EndChild();
  return clicked;
}

std::optional<fs::path> OpenDialog::draw(const std::function<void()>& upload) {
  if (std::exchange(opening_, false)) ImGui::OpenPopup("open");
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos(screen / 2, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(ui::px(900), screen.x * 0.9F), screen.y * 0.7F});
  if (!ImGui::BeginPopupModal("open", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) return {};

  ui::title(upload ? "Open a file on the server" : "Open");
  if (upload) {
    const float width = ui::px(260);
    ImGui::SameLine(ImGui::GetWindowWidth() - ImGui::GetStyle().WindowPadding.x - width);
    if (ui::button("From this computer…", "Send a file from the one that the browser runs on", {width, true})) {
      upload();
      ImGui::CloseCurrentPopup();
    }
  }
  std::optional<fs::path> chosen;
  if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
  if (ui::text_field("Path", typed_, "Type a file or folder and press Enter")) chosen = folder_ / expand_home(typed_);
  if (const auto clicked = draw_entries()) chosen = clicked;
  if (std::error_code ignored; chosen && fs::is_directory(*chosen, ignored))
    enter(*std::exchange(chosen, std::nullopt));
  if (ui::button("Cancel##open", "") || chosen || ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  ImGui::SameLine();
  ui::note(fmt::format("Rotor opens {} files. You can also drop one on the window.", fmt::join(extensions_, " ")));
  ImGui::EndPopup();
  return chosen;
}

}  // namespace rotor::app
