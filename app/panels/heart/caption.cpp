#include "app/panels/heart/caption.hpp"

#include <algorithm>

#include "app/ui/widgets.hpp"

namespace rotor::app::heart {
namespace {

// So that no line ends in the middle of "t = 500".
std::string with_unbroken_equations(std::string words) {
  for (std::size_t at = 0; (at = words.find(" = ", at)) != std::string::npos;) words.replace(at, 3, "\u00a0=\u00a0");
  return words;
}

}  // namespace

void draw_title(std::string title) {
  std::ranges::replace(title, '\n', ' ');
  const float width = ImGui::GetContentRegionAvail().x;
  const bool is_long = ui::text_width(title, ui::px(ui::title_text), ui::Face::bold) > width;
  const float size = is_long ? ui::large_text : ui::title_text;
  const std::string shown = ui::fitted(title, ui::px(size), width - 2, ui::Face::bold);
  {
    const ui::FontScope font(ui::Face::bold, size);
    ui::text(shown);
  }
  if (shown != title) ui::tooltip(title);
}

void draw_caption(const cardiac::Scenario& scenario, float max_height) {
  const std::string watch = with_unbroken_equations(scenario.watch);
  const std::string advice = scenario.try_this.empty() ? "" : "Try: " + with_unbroken_equations(scenario.try_this);
  const auto height = [&] {
    float sum = -ImGui::GetStyle().ItemSpacing.y;
    for (const std::string* words : {&watch, &advice}) {
      if (words->empty()) continue;
      sum += ImGui::CalcTextSize(words->c_str(), nullptr, false, ImGui::GetContentRegionAvail().x).y +
             ImGui::GetStyle().ItemSpacing.y;
    }
    return sum;
  };
  if (height() <= 0) return;
  const ui::FontScope font(ui::Face::regular, height() > max_height ? ui::small_text : ui::body_text);
  const bool scrolls = height() > max_height;
  if (scrolls) ImGui::BeginChild("caption", {0, max_height});
  if (!watch.empty()) ui::text(watch);
  if (!advice.empty()) ui::text(advice, ui::palette().accent);
  if (scrolls) ImGui::EndChild();
}

}  // namespace rotor::app::heart
