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
namespace {

constexpr int number_columns = 5, continuation_indent = 4;

struct Row {
  std::string_view text;
  int line;  // 0 where it continues the row above
  bool in_comment;
};

// Lines that are too long are broken before a word.
std::vector<Row> rows_of(std::string_view source, std::size_t columns) {
  std::vector<Row> rows;
  int number = 0;
  for (const std::string_view line : lines_of(source)) {
    ++number;
    std::size_t start = 0;
    do {
      const std::size_t room = columns - (start == 0 ? 0 : continuation_indent);
      std::string_view text = line.substr(start, room);
      const std::size_t space = text.rfind(' ');
      if (start + room < line.size() && space != std::string_view::npos) text = text.substr(0, space + 1);
      rows.push_back({text, start == 0 ? number : 0, line.find("//") < start});
      start += text.size();
    } while (start < line.size());
  }
  return rows;
}

void draw_row(const Row& row, float letter_width) {
  const float size = ImGui::GetFontSize(), indent = number_columns + (row.line == 0 ? continuation_indent : 0);
  const ImVec2 corner = ImGui::GetCursorScreenPos(), start = corner + ImVec2(indent * letter_width, 0);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (row.line != 0) {
    draw_label(list, std::to_string(row.line), corner + ImVec2(3 * letter_width, 0), {1, 0}, size, palette().muted, 0,
               Face::mono);
  }
  row.in_comment ? draw_label(list, row.text, start, {0, 0}, size, palette().good, 0, Face::mono)
                 : draw_highlighted(row.text, start, size);
  ImGui::Dummy({start.x - corner.x + text_width(row.text, size, Face::mono), size});
}

}  // namespace

void code(const char* id, std::string_view source) {
  // As large as lets the usual line fit.
  constexpr float columns = 95, letter_width = 0.48F;
  const float fitted = ImGui::GetContentRegionAvail().x / columns / letter_width / ImGui::GetStyle().FontScaleMain;
  const FontScope mono(Face::mono, std::clamp(std::floor(fitted), small_text, 30.0F));
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(2));
  ImGui::BeginChild(id);
  const float letter = text_width("m", ImGui::GetFontSize(), Face::mono);
  const float room = ImGui::GetWindowWidth() - ImGui::GetStyle().ScrollbarSize;
  const std::vector<Row> rows = rows_of(source, static_cast<int>(std::max(room / letter - number_columns, 20.0F)));
  if (int& frames_shown = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("frames")); frames_shown < 2) {
    ++frames_shown;  // the first only measures the contents
    const auto comment = std::ranges::find_if(rows, [](const Row& row) { return row.text.starts_with("//"); });
    ImGui::SetScrollY(static_cast<float>(comment == rows.end() ? 0 : comment - rows.begin()) *
                      ImGui::GetTextLineHeightWithSpacing());
  }
  ImGuiListClipper shown;
  shown.Begin(static_cast<int>(rows.size()), ImGui::GetTextLineHeightWithSpacing());
  while (shown.Step()) {
    for (int row = shown.DisplayStart; row < shown.DisplayEnd; ++row) draw_row(rows[row], letter);
  }
  const bool fits = ImGui::GetScrollMaxX() == 0;
  ImGui::EndChild();
  ImGui::PopStyleVar();
  name_widget("Code", fits);
}

}  // namespace rotor::app::ui
