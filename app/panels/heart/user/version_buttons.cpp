#include "app/panels/heart/user/version_buttons.hpp"

#include "app/ui/widgets.hpp"
#include "sim/check/live/user_kernels.hpp"

namespace rotor::app::heart {
namespace {
using namespace check;

constexpr int max_buttons = 12;

// With a strip that shows its verdict.
void draw_version_button(Heart& heart, int index, const std::string& label, float width, bool selected) {
  const Result& result = heart.users.latest()->file.results[index];
  const bool clicked =
      ui::button(label, fmt::format("{} {}", listed(result.entry), verdict_in_words(result)), {width, selected});
  const ImVec2 min = ImGui::GetItemRectMin(), max = ImGui::GetItemRectMax();
  ImGui::GetWindowDrawList()->AddRectFilled({min.x + ui::px(8), max.y - ui::px(5)},
                                            {max.x - ui::px(8), max.y - ui::px(1)}, colour_of(result), ui::px(2));
  if (clicked) heart.users.choose(heart, index);
}

}  // namespace

ImU32 colour_of(const Result& result) { return result.right() ? ui::palette().good : ui::palette().danger; }

std::string verdict_in_words(const Result& result) {
  if (result.version && result.version->main_kernel().is_empty()) return "is still empty";
  return std::array{"is right", "is wrong", "is unsafe", "cannot be checked", "does not end"}.at(
      static_cast<int>(result.verdict()));
}

std::string title_of(const Result& result) {
  return result.version ? result.version->main_kernel().name : listed(result.entry);
}

void draw_version_row(Heart& heart) {
  const std::vector<Result>& results = heart.users.latest()->file.results;
  const int count = std::min(static_cast<int>(results.size()), max_buttons);
  const float width = ui::share_of_row(count);
  for (int i = 0; i < count; ++i) {
    const std::string words =
        ui::fitted(fmt::format("{}  {}", table_name(i), title_of(results[i])), ImGui::GetFontSize(), width - ui::px(8));
    draw_version_button(heart, i, words + "##check", width, i == heart.users.chosen());
    ImGui::SameLine();
  }
}

void draw_users_versions(Heart& heart) {
  const auto& latest = heart.users.latest();
  constexpr int columns = 5;
  const int count = latest && latest == heart.users.running()
                        ? std::min(static_cast<int>(latest->file.results.size()), columns - 1)
                        : 0;
  const float width = ui::share_of_row(count + 1);
  for (int i = 0; i < count; ++i) {
    draw_version_button(heart, i, table_name(i), width, heart.main().kernel().version() == table_name(i));
    ImGui::SameLine();
  }
  if (ui::button(count > 0 ? "Check" : "Your own kernel", "Check a .cu file, and run its versions (U)",
                 {width, heart.view.stage == Stage::check}))
    heart.view.stage = Stage::check;
}

}  // namespace rotor::app::heart
