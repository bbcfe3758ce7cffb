#include "app/lecture/lecture_ui.hpp"

#include "app/ui/menu.hpp"

namespace rotor::app::lecture {
namespace {

void draw_arrow(Lecture& lecture, ui::Rect where, int direction) {
  const char* const name = direction < 0 ? "Previous cue" : "Next cue";
  ImGui::SetCursorScreenPos(where.min);
  if (ImGui::InvisibleButton(name, {where.size().x, std::max(where.size().y, 1.0F)})) lecture.go_by(direction);
  ui::name_widget(name);
  ui::tooltip(direction < 0 ? "Previous cue (Page Up)" : "Next cue (Page Down)");
  const ImVec2 middle = where.centre(), ahead = ui::px(5, 0) * static_cast<float>(direction), up = ui::px(0, 7);
  ImGui::GetWindowDrawList()->AddTriangleFilled(middle + ahead, middle - ahead + up * static_cast<float>(direction),
                                                middle - ahead - up * static_cast<float>(direction),
                                                ImGui::IsItemHovered() ? ui::palette().accent : ui::palette().muted);
}

// As large as fits, on one line or on two.
void draw_large_words(const std::string& words, ui::Rect where) {
  ImFont* const font = ui::font(ui::Face::regular);
  const auto extent = [&](float size) { return font->CalcTextSizeA(size, FLT_MAX, where.size().x, words.c_str()); };
  float size = ui::px(ui::large_text + 2);
  while (size > ui::px(14) && extent(size).y > where.size().y) size -= 2;
  ImGui::GetWindowDrawList()->AddText(font, size, {where.min.x, std::floor(where.centre().y - extent(size).y / 2)},
                                      ui::palette().text, words.c_str(), nullptr, where.size().x);
}

}  // namespace

void draw_caption(Lecture& lecture, ui::Rect where, bool large) {
  ui::area("caption", where, [&] {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    ui::Rect place = ui::cut_right(where, ui::px(150));
    draw_arrow(lecture, ui::cut_left(place, ui::px(32)), -1);
    draw_arrow(lecture, ui::cut_right(place, ui::px(32)), 1);
    ui::draw_label(list, fmt::format("{} / {}", lecture.position() + 1, lecture.file().cues.size()), place.centre(),
                   {0.5F, 0.5F}, ui::px(ui::small_text), ui::palette().muted, 0, ui::Face::regular);
    if (where.size().x < ui::px(100)) return;
    std::string words = lecture.file().cues[lecture.position()].caption;
    ImGui::SetCursorScreenPos(where.min);
    ImGui::Dummy(where.size());
    ui::name_widget("Cue's caption");
    const ui::Rect mark = ui::cut_left(where, ui::px(5));
    list.AddRectFilled(mark.min + ui::px(0, 5), mark.max - ui::px(0, 5), ui::palette().accent, ui::px(2));
    if (large) return draw_large_words(words, where);
    std::ranges::replace(words, '\n', ' ');
    const std::string shown = ui::fitted(words, ui::px(ui::body_text), where.size().x);
    if (shown != words) ui::tooltip(words);
    ui::draw_label(list, shown, {where.min.x, where.centre().y}, {0, 0.5F}, ui::px(ui::body_text), ui::palette().text,
                   0, ui::Face::regular);
  });
}

void draw_lecture_menu(Lecture& lecture, Services& services, const std::string& front, float width) {
  std::vector<std::function<void()>> actions;
  const auto entries = [&] {
    std::vector<ui::Choice> choices;
    const auto add = [&](ui::Choice choice, std::function<void()> action) {
      choices.push_back(std::move(choice));
      actions.push_back(std::move(action));
    };
    for (const BuiltInLecture& built_in : built_in_lectures())
      add({built_in.title}, [&lecture, &name = built_in.name] { lecture.open_built_in(name); });
    add({}, nullptr);
    const std::string none = lecture.is_open() ? "" : "No lecture is open";
    add({"Open a lecture…", "A .toml file of cues (Ctrl+O)"}, [&] { services.wants_open_dialog = true; });
    add({"Add this as a cue…", "What is on the screen, at the lecture's end (Ctrl+K)"},
        [&] { lecture.ask_to_add_cue(front); });
    add({"Save a copy", "In the export folder, to edit", none}, [&] { lecture.save_copy(); });
    add({"Close the lecture", "The simulation goes on", none}, [&] { lecture.close(); });
    return choices;
  };
  if (const int chosen =
          ui::menu("Lectures", "Lecture", "Lectures to give with a clicker", entries, width, ui::px(360));
      chosen >= 0)
    actions[chosen]();
}

}  // namespace rotor::app::lecture
