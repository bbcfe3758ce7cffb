#include "app/ui/code.hpp"

#include <fmt/format.h>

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
  char change;  // as in a diff, '>' for the line that is lit, or one of the two below
  std::size_t description = std::string_view::npos;  // where a model's words about the line begin in this row
};

// The rows of a remark count it down from -1 in place of a line.
constexpr char fault_mark = '!', note_mark = '?';

// Lines that are too long are broken before a word.
std::vector<Row> rows_of(std::span<const DiffedLine> lines, std::size_t columns, bool is_model) {
  std::vector<Row> rows;
  for (const auto& [change, number, line] : lines) {
    const std::size_t description = is_model ? line.find_first_of(":#") : std::string_view::npos;
    std::size_t start = 0;
    do {
      const std::size_t room = columns - (start == 0 || number < 0 ? 0 : continuation_indent);
      std::string_view text = line.substr(start, room);
      const std::size_t space = text.rfind(' ');
      if (start + room < line.size() && space != std::string_view::npos) text = text.substr(0, space + 1);
      rows.push_back({text, number, start != 0, !is_model && line.find("//") < start, change});
      if (description != std::string_view::npos) rows.back().description = description - std::min(description, start);
      start += text.size();
    } while (start < line.size());
  }
  return rows;
}

void draw_remark(const Row& row, float letter_width) {
  const ImVec2 corner = ImGui::GetCursorScreenPos() + ImVec2(number_columns * letter_width, 0);
  const ImVec2 extent{ImGui::GetContentRegionAvail().x - number_columns * letter_width,
                      ImGui::GetTextLineHeightWithSpacing()};
  const ImU32 tint = row.change == fault_mark ? palette().danger : palette().muted;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner - px(0, 1), corner + extent - px(0, 1), with_alpha(tint, 0.22F));
  list.AddRectFilled(corner - px(0, 1), corner + ImVec2(px(5), extent.y - px(1)), tint);
  draw_label(list, row.text, corner + px(14, 0), {0, 0}, ImGui::GetFontSize(), palette().text, 0, Face::regular);
  ImGui::Dummy({std::max(extent.x, 1.0F), ImGui::GetFontSize()});
  if (row.change == fault_mark && !row.continued) name_widget(fmt::format("Fault {}", -row.line));
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
}

void draw_row(const Row& row, float letter_width) {
  if (row.line < 0) return draw_remark(row, letter_width);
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
                 : draw_highlighted(row.text.substr(0, row.description), start, size);
  if (row.description < row.text.size()) {
    const ImVec2 at = start + ImVec2(text_width(row.text.substr(0, row.description), size, Face::mono), 0);
    draw_label(list, row.text.substr(row.description), at, {0, 0}, size, palette().muted, 0, Face::mono);
  }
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

struct Look {
  float columns = 95;  // letters are as large as lets so many fit
  int first_line = 0;  // to open at; 0 for the first comment
  bool is_model = false;
};

// Returns the line that was clicked, or 0.
int draw_lines(const char* id, std::span<const DiffedLine> lines, Look look = {}) {
  constexpr float letter_width = 0.48F;
  const float fitted = ImGui::GetContentRegionAvail().x / look.columns / letter_width / ImGui::GetStyle().FontScaleMain;
  const FontScope mono(Face::mono, std::clamp(std::floor(fitted), small_text, 30.0F));
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(2));
  ImGui::BeginChild(id);
  const float letter = text_width("m", ImGui::GetFontSize(), Face::mono);
  const float room = ImGui::GetWindowWidth() - ImGui::GetStyle().ScrollbarSize;
  const std::vector<Row> rows =
      rows_of(lines, static_cast<int>(std::max(room / letter - number_columns, 20.0F)), look.is_model);
  if (const auto lit = std::ranges::find(rows, '>', &Row::change); lit != rows.end()) {
    const float height = ImGui::GetTextLineHeightWithSpacing();
    ImGui::SetScrollY(
        std::max(static_cast<float>(lit - rows.begin()) - std::floor(ImGui::GetWindowHeight() / height / 2), 0.0F) *
        height);
  } else if (int& frames_shown = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("frames")); frames_shown < 2) {
    ++frames_shown;  // the first only measures the contents
    const auto first = std::ranges::find_if(rows, [&](const Row& row) {
      return look.first_line != 0 ? row.line == look.first_line : row.text.starts_with("//");
    });
    ImGui::SetScrollY(static_cast<float>(first == rows.end() ? 0 : first - rows.begin()) *
                      ImGui::GetTextLineHeightWithSpacing());
  }
  int clicked = 0;
  ImGuiListClipper shown;
  shown.Begin(static_cast<int>(rows.size()), ImGui::GetTextLineHeightWithSpacing());
  while (shown.Step()) {
    for (int row = shown.DisplayStart; row < shown.DisplayEnd; ++row) {
      const float top = ImGui::GetCursorScreenPos().y;
      draw_row(rows[row], letter);
      const bool pointed_at = ImGui::IsWindowHovered() && !ImGui::IsAnyItemHovered() && ImGui::GetMousePos().y >= top;
      if (pointed_at && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) clicked = rows[row].line;
    }
  }
  const bool fits = ImGui::GetScrollMaxX() == 0;
  ImGui::EndChild();
  ImGui::PopStyleVar();
  name_widget("Code", fits);
  return clicked;
}

}  // namespace

void code(const char* id, std::string_view source) { code_at_line(id, source, 0); }

void code_at_line(const char* id, std::string_view source, int line) { draw_lines(id, numbered_lines(source, line)); }

int equations(const char* id, std::string_view text, int first_line, int lit) {
  return draw_lines(id, numbered_lines(text, lit), {72, first_line, true});
}

int code_with_remarks(const char* id, std::string_view source, std::span<const Remark> remarks, int first_line) {
  std::vector<DiffedLine> lines = numbered_lines(source, 0);
  const int count = static_cast<int>(lines.size());
  for (int i = 0; i < std::ssize(remarks); ++i) {
    const auto next = std::ranges::find(lines, std::clamp(remarks[i].line, 0, count) + 1, &DiffedLine::number);
    lines.insert(next, {remarks[i].is_fault ? fault_mark : note_mark, -1 - i, remarks[i].text});
  }
  constexpr int lines_above = 9;
  const int clicked = draw_lines(id, lines,
                                 {88, first_line > lines_above ? first_line - lines_above
                                      : lines.empty()          ? 0
                                                               : lines[0].number});
  return clicked < 0 ? -1 - clicked : -1;
}

void code_diff(const char* id, std::string_view before, std::string_view after) {
  draw_lines(id, diff_lines(before, after));
}

}  // namespace rotor::app::ui
