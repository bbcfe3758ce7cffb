#include <algorithm>
#include <cmath>

#include "app/panels/flow/look.hpp"
#include "app/panels/flow/views.hpp"
#include "app/ui/highlight.hpp"

// A program in one of its notations, with its marks picked out and the current statement lit.
namespace rotor::app::dataflow {
namespace {

constexpr float min_size = 13, max_size = 36, line_spacing = 1.08F;

// The next time that the program comes to a line, starting over at its end.
void go_to_line(TracePlayer& player, const flow::Notation& notation, int line) {
  for (int ahead = 0; ahead < player.steps(); ++ahead) {
    const int step = (player.steps_done() + ahead) % player.steps();
    if (const auto [first, last] = notation.of_step[step]; line >= first && line <= last) return player.go_to(step + 1);
  }
}

float size_to_fit(const std::vector<std::string>& lines, ImVec2 room) {
  std::size_t columns = 1;
  for (const std::string& line : lines) columns = std::max(columns, line.size());
  float size = std::floor(
      std::clamp(room.y / static_cast<float>(lines.size()) / line_spacing, ui::px(min_size), ui::px(max_size)));
  while (size > ui::px(min_size) && static_cast<float>(columns) * ui::text_width("m", size, ui::Face::mono) > room.x)
    --size;
  return size;
}

}  // namespace

std::optional<std::string> draw_source(TracePlayer& player, const flow::Notation& notation, const char* name,
                                       bool editable) {
  const std::vector<std::string>& lines = notation.lines;
  if (lines.empty()) return std::nullopt;
  const float margin = ui::px(10), size = size_to_fit(lines, ImGui::GetContentRegionAvail() - ImVec2(1.5F * margin, 2));
  const float height = size * line_spacing;
  const ui::Rect canvas = add_canvas(name, height * static_cast<float>(lines.size()));

  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto top_of = [&](int line) { return std::round(canvas.min.y + height * static_cast<float>(line)); };
  const auto light = [&](int step, ImU32 bar) {
    if (step < 0) return;
    const auto [first, last] = notation.of_step[step];
    if (last < first) return;
    const ImVec2 min(canvas.min.x, top_of(first) - 1), max(canvas.max.x, top_of(last + 1));
    list.AddRectFilled(min, max, ui::palette().control, ui::px(6));
    list.AddRectFilled(min, {min.x + ui::px(5), max.y}, bar, ui::px(3));
  };
  light(player.pointed(), ui::palette().muted);
  light(player.current(), ui::palette().accent);
  for (int line = 0; line < std::ssize(lines); ++line)
    ui::draw_highlighted(lines[line], {canvas.min.x + margin, top_of(line)}, size);

  std::optional<std::string> clicked;
  for (const flow::Notation::Clause& clause : notation.clauses) {
    const auto x_of = [&](std::size_t column) {
      return canvas.min.x + margin + static_cast<float>(column) * ui::text_width("m", size, ui::Face::mono);
    };
    const ui::Rect box{{x_of(clause.begin), top_of(clause.line)}, {x_of(clause.end), top_of(clause.line + 1)}};
    if (clause.taken_away)
      list.AddLine({box.min.x, box.centre().y}, {box.max.x, box.centre().y}, ui::palette().danger, ui::px(4));
    if (!editable || !ImGui::IsItemHovered() || !box.contains(ImGui::GetMousePos())) continue;
    ui::tooltip(clause.taken_away ? "Click to put this clause back" : "Click to take this clause away");
    if (ImGui::IsItemClicked()) clicked = clause.name;
  }
  if (!clicked && ImGui::IsItemClicked())
    go_to_line(player, notation, static_cast<int>((ImGui::GetMousePos().y - canvas.min.y) / height));
  return clicked;
}

}  // namespace rotor::app::dataflow
