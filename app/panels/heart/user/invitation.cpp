#include "app/panels/heart/user/invitation.hpp"

#include "app/ui/widgets.hpp"
#include "sim/check/source/samples.hpp"
#include "support/files.hpp"
#include "support/home_folder.hpp"

namespace rotor::app::heart {
namespace {

check::SourceFile source_of(const check::Sample& sample) { return {sample.name, std::string(sample.text)}; }

void save_and_open(Heart& heart, const check::SourceFile& source) {
  const std::filesystem::path folder = std::filesystem::absolute(expand_home(heart.services.settings.export_folder));
  create_directories(folder);
  const std::filesystem::path path = write_new_file(folder / source.path, source.text);
  heart.services.notices.info(
      fmt::format("Saved {}. Edit it, and Rotor checks it each time that you save.", path.string()));
  heart.users.open({path, source.text});
}

}  // namespace

void open_planted_bugs(Heart& heart) { heart.users.open(source_of(check::planted_bugs())); }

void draw_file_buttons(Heart& heart) {
  const auto& latest = heart.users.latest();
  const bool built_in = latest && latest->source.path.is_relative();
  const float width = ui::share_of_row(built_in ? 5 : 4);
  if (ui::button("Open a .cu file", "Or drop it on the window (Ctrl+O)", {width}))
    heart.services.wants_open_dialog = true;
  ImGui::SameLine();
  if (ui::button("Planted bugs", "Five versions, of which one is right", {width, !latest})) open_planted_bugs(heart);
  ImGui::SameLine();
  if (ui::button("A first attempt", "Right, but wasteful: something for the Evolution panel", {width}))
    heart.users.open(source_of(check::first_attempt()));
  ImGui::SameLine();
  if (ui::button("Start your own", "Save a starter file with four empty versions in the export folder, and open it",
                 {width}))
    save_and_open(heart, source_of(check::starter()));
  if (!built_in) return;
  ImGui::SameLine();
  if (ui::button("Edit a copy", "Save this example in the export folder, and open that", {width}))
    save_and_open(heart, latest->source);
}

void draw_invitation(Heart& heart) {
  ui::title(heart.users.busy() ? "Checking…" : "Bring your own kernel");
  const ui::FontScope large(ui::Face::regular, ui::large_text);
  for (const char* words :
       {"Drop a cardiacsim.cu on this window, as it is. Rotor finds its versions and compares each with serial.",
        "It shows races, reads out of bounds and unwritten shared memory in the source, down to the thread. That needs "
        "no GPU.",
        "The versions then drive the wave, and are checked again each time that you save the file."}) {
    ImGui::Dummy(ui::px(1, 12));
    ui::text(words);
  }
  ImGui::Dummy(ui::px(1, 24));
  draw_file_buttons(heart);
}

}  // namespace rotor::app::heart
