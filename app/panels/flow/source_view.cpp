#include <algorithm>
#include <cctype>
#include <cmath>

#include "app/panels/flow/look.hpp"
#include "app/panels/flow/views.hpp"
#include "app/ui/highlight.hpp"
#include "support/text.hpp"

// The sequential program, with its marks picked out and the current statement lit.
namespace rotor::app::dataflow {
namespace {

constexpr float min_size = 15, max_size = 32, line_spacing = 1.08F;

// The first and last line of the call that a line is part of, counted from 0.
std::pair<int, int> statement_at(const std::vector<std::string_view>& lines, int line) {
  int first = std::min(line, static_cast<int>(lines.size()) - 1), last = first;
  while (first > 0 && lines[first - 1].ends_with(',')) --first;
  while (last + 1 < std::ssize(lines) && lines[last].ends_with(',')) ++last;
  return {first, last};
}

// The next time that the program comes to a line, starting over at its end.
void go_to_line(TracePlayer& player, const std::vector<std::string_view>& lines, int line) {
  for (int ahead = 0; ahead < player.steps(); ++ahead) {
    const int step = (player.steps_done() + ahead) % player.steps();
    const auto [first, last] = statement_at(lines, player.trace()->steps[step].line - 1);
    if (line >= first && line <= last) return player.go_to(step + 1);
  }
}

}  // namespace

void draw_source(TracePlayer& player) {
  ui::heading("The sequential program");
  const std::vector<std::string_view> lines = lines_of(player.trace()->source);
  if (lines.empty()) return;
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float margin = ui::px(10), count = static_cast<float>(lines.size());
  const float columns =
      static_cast<float>(std::max<std::size_t>(1, std::ranges::max(lines, {}, &std::string_view::size).size()));
  float size = std::floor(std::clamp((room.y - 2) / count / line_spacing, ui::px(min_size), ui::px(max_size)));
  while (size > ui::px(min_size) && columns * ui::text_width("m", size, ui::Face::mono) > room.x - 1.5F * margin)
    --size;
  const float height = size * line_spacing;
  const ui::Rect canvas = add_canvas("Source", height * count);

  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto top_of = [&](int line) { return std::round(canvas.min.y + height * static_cast<float>(line)); };
  const auto light = [&](int step, ImU32 bar) {
    if (step < 0) return;
    const auto [first, last] = statement_at(lines, player.trace()->steps[step].line - 1);
    const ImVec2 min(canvas.min.x, top_of(first) - 1), max(canvas.max.x, top_of(last + 1));
    list.AddRectFilled(min, max, ui::palette().control, ui::px(6));
    list.AddRectFilled(min, {min.x + ui::px(5), max.y}, bar, ui::px(3));
  };
  light(player.pointed(), ui::palette().muted);
  light(player.current(), ui::palette().accent);
  for (int line = 0; line < std::ssize(lines); ++line)
    ui::draw_highlighted(lines[line], {canvas.min.x + margin, top_of(line)}, size);
  if (ImGui::IsItemClicked())
    go_to_line(player, lines, static_cast<int>((ImGui::GetMousePos().y - canvas.min.y) / height));
}

}  // namespace rotor::app::dataflow
