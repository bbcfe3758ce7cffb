#include "app/ui/code.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <string>
#include <vector>

#include "app/ui/highlight.hpp"
#include "app/ui/lettering.hpp"
#include "app/ui/widget_rects.hpp"
#include "support/text.hpp"

namespace rotor::app::ui {

void code(const char* id, std::string_view source) {
  const std::vector<std::string_view> lines = lines_of(source);

  // As large as lets the usual line fit.
  constexpr float columns = 95, letter_width = 0.48F;
  const float fitted = ImGui::GetContentRegionAvail().x / columns / letter_width / ImGui::GetStyle().FontScaleMain;
  const FontScope mono(Face::mono, std::clamp(std::floor(fitted), small_text, 30.0F));
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(2));
  ImGui::BeginChild(id, {}, 0, ImGuiWindowFlags_HorizontalScrollbar);
  if (int& frames_shown = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("frames")); frames_shown < 2) {
    ++frames_shown;  // the first only measures the contents
    const auto comment = std::ranges::find_if(lines, [](std::string_view line) { return line.starts_with("//"); });
    ImGui::SetScrollY(static_cast<float>(comment == lines.end() ? 0 : comment - lines.begin()) *
                      ImGui::GetTextLineHeightWithSpacing());
  }
  ImGuiListClipper rows;
  rows.Begin(static_cast<int>(lines.size()), ImGui::GetTextLineHeightWithSpacing());
  while (rows.Step()) {
    for (int row = rows.DisplayStart; row < rows.DisplayEnd; ++row) {
      ImGui::TextDisabled("%3d  ", row + 1);
      ImGui::SameLine(0, 0);
      draw_highlighted(lines[row], ImGui::GetCursorScreenPos(), ImGui::GetFontSize());
      ImGui::Dummy({text_width(lines[row], ImGui::GetFontSize(), Face::mono), 1});
    }
  }
  ImGui::EndChild();
  ImGui::PopStyleVar();
  name_widget("Code");
}

}  // namespace rotor::app::ui
