#include <algorithm>
#include <cctype>
#include <cmath>

#include "app/panels/flow/look.hpp"
#include "app/panels/flow/views.hpp"

// The sequential program, with its marks picked out and the current statement lit.
namespace rotor::app::dataflow {
namespace {

constexpr float min_size = 15, max_size = 32, line_spacing = 1.08F;

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

// The first and last line of the call that a line is part of, counted from 0.
std::pair<int, int> statement_at(const std::vector<std::string_view>& lines, int line) {
  int first = std::min(line, static_cast<int>(lines.size()) - 1), last = first;
  while (first > 0 && lines[first - 1].ends_with(',')) --first;
  while (last + 1 < std::ssize(lines) && lines[last].ends_with(',')) ++last;
  return {first, last};
}

ImU32 colour_of_mark(std::string_view word) {
  const auto& series = ui::palette().series;
  return word == "in" ? series[1] : word == "out" ? series[3] : word == "inout" ? series[4] : 0;
}

// Up to and with the bracket that closes the first one.
std::size_t length_of_call(std::string_view text) {
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '(') ++depth;
    if (text[i] == ')' && --depth == 0) return i + 1;
  }
  return text.size();
}

void draw_line(std::string_view line, ImVec2 at, float size) {
  const ui::Palette& colours = ui::palette();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto is_letter = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80;
  };
  while (!line.empty()) {
    std::string_view token =
        line.substr(0, std::max<std::size_t>(1, std::ranges::find_if_not(line, is_letter) - line.begin()));
    ImU32 colour = token.starts_with("task") ? colours.accent : colours.text;
    if (line.starts_with("//")) {
      token = line;
      colour = colours.muted;
    } else if (colour_of_mark(token) != 0 && line.substr(token.size()).starts_with('(')) {
      colour = colour_of_mark(token);
      token = line.substr(0, length_of_call(line));
      list.AddRectFilled(at + ImVec2(-2, 1), at + ImVec2(ui::text_width(token, size, ui::Face::mono) + 2, size),
                         ui::with_alpha(colour, 0.16F), size / 5);
    }
    ui::draw_label(list, token, at, {0, 0}, size, colour, 0, ui::Face::mono);
    at.x += ui::text_width(token, size, ui::Face::mono);
    line.remove_prefix(token.size());
  }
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
    draw_line(lines[line], {canvas.min.x + margin, top_of(line)}, size);
  if (ImGui::IsItemClicked())
    go_to_line(player, lines, static_cast<int>((ImGui::GetMousePos().y - canvas.min.y) / height));
}

}  // namespace rotor::app::dataflow
