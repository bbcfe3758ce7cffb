#include "app/ui/code.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "app/ui/highlight.hpp"
#include "app/ui/lettering.hpp"
#include "app/ui/widget_rects.hpp"
#include "support/line_diff.hpp"
#include "support/text.hpp"

namespace rotor::app::ui {
namespace {

constexpr int number_columns = 5, continuation_indent = 4;

struct Row {
  std::string_view text;
  int line;  // 0 for none
  bool continued;
  bool in_comment;
  char change;  // as in a diff, or '>' for the line that is lit
};

// Lines that are too long are broken before a word.
std::vector<Row> rows_of(std::span<const DiffedLine> lines, std::size_t columns) {
  std::vector<Row> rows;
  for (const auto& [change, number, line] : lines) {
    std::size_t start = 0;
    do {
      const std::size_t room = columns - (start == 0 ? 0 : continuation_indent);
      std::string_view text = line.substr(start, room);
      const std::size_t space = text.rfind(' ');
      if (start + room < line.size() && space != std::string_view::npos) text = text.substr(0, space + 1);
      rows.push_back({text, number, start != 0, line.find("//") < start, change});
      start += text.size();
    } while (start < line.size());
  }
  return rows;
}

void draw_row(const Row& row, float letter_width) {
  const float size = ImGui::GetFontSize(), indent = number_columns + (row.continued ? continuation_indent : 0);
  const ImVec2 corner = ImGui::GetCursorScreenPos(), start = corner + ImVec2(indent * letter_width, 0);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (row.change != ' ') {
    const ImU32 tint = row.change == '-' ? palette().danger : row.change == '+' ? palette().good : palette().accent;
    const ImVec2 extent{ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeightWithSpacing()};
    list.AddRectFilled(corner - px(0, 1), corner + extent - px(0, 1), with_alpha(tint, 0.2F));
    if (!row.continued)
      draw_label(list, {&row.change, 1}, corner + ImVec2(3.5F * letter_width, 0), {0, 0}, size, tint, 0, Face::mono);
  }
  if (row.line != 0 && !row.continued) {
    draw_label(list, std::to_string(row.line), corner + ImVec2(3 * letter_width, 0), {1, 0}, size, palette().muted, 0,
               Face::mono);
  }
  row.in_comment ? draw_label(list, row.text, start, {0, 0}, size, palette().good, 0, Face::mono)
                 : draw_highlighted(row.text, start, size);
  ImGui::Dummy({start.x - corner.x + text_width(row.text, size, Face::mono), size});
}

std::vector<DiffedLine> numbered_lines(std::string_view source, int lit) {
  std::vector<DiffedLine> lines;
  for (const std::string_view text : lines_of(source)) {
    const int number = static_cast<int>(lines.size()) + 1;
    lines.push_back({number == lit ? '>' : ' ', number, text});
  }
  return lines;
}

void draw_lines(const char* id, std::span<const DiffedLine> lines) {
  // As large as lets the usual line fit.
  constexpr float columns = 95, letter_width = 0.48F;
  const float fitted = ImGui::GetContentRegionAvail().x / columns / letter_width / ImGui::GetStyle().FontScaleMain;
  const FontScope mono(Face::mono, std::clamp(std::floor(fitted), small_text, 30.0F));
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(2));
  ImGui::BeginChild(id);
  const float letter = text_width("m", ImGui::GetFontSize(), Face::mono);
  const float room = ImGui::GetWindowWidth() - ImGui::GetStyle().ScrollbarSize;
  const std::vector<Row> rows = rows_of(lines, static_cast<int>(std::max(room / letter - number_columns, 20.0F)));
  if (const auto lit = std::ranges::find(rows, '>', &Row::change); lit != rows.end()) {
    const float height = ImGui::GetTextLineHeightWithSpacing();
    ImGui::SetScrollY(
        std::max(static_cast<float>(lit - rows.begin()) - std::floor(ImGui::GetWindowHeight() / height / 2), 0.0F) *
        height);
  } else if (int& frames_shown = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("frames")); frames_shown < 2) {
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

}  // namespace

void code(const char* id, std::string_view source) { code_at_line(id, source, 0); }

void code_at_line(const char* id, std::string_view source, int line) { draw_lines(id, numbered_lines(source, line)); }

void code_diff(const char* id, std::string_view before, std::string_view after) {
  draw_lines(id, diff_lines(before, after));
}

}  // namespace rotor::app::ui
