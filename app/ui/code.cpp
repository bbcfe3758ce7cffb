#include "app/ui/code.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>
#include <string>
#include <vector>

#include "app/ui/theme.hpp"
#include "app/ui/widget_rects.hpp"

namespace rotor::app::ui {
namespace {

bool is_word_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

ImU32 colour_of(std::string_view token) {
  static const std::set<std::string_view> keywords{
      "auto",   "bool",     "break",    "class",    "const",  "constexpr", "continue",  "double", "else",
      "extern", "float",    "for",      "if",       "inline", "int",       "namespace", "return", "static",
      "struct", "template", "typename", "unsigned", "using",  "void",      "while"};
  static const std::set<std::string_view> cuda_words{"blockDim",  "blockIdx",      "gridDim",
                                                     "threadIdx", "block_barrier", "this_grid"};
  if (token.starts_with("//")) return palette().good;
  if (token.starts_with('#')) return palette().muted;
  if (token.starts_with("__") || cuda_words.contains(token)) return palette().accent;
  return keywords.contains(token) ? palette().series[1] : palette().text;
}

void draw_line(std::string_view line) {
  while (!line.empty()) {
    const bool to_the_end = line.starts_with("//") || line.starts_with('#');
    const auto word_length = static_cast<std::size_t>(std::ranges::find_if_not(line, is_word_letter) - line.begin());
    const std::string_view token = line.substr(0, to_the_end ? line.size() : std::max<std::size_t>(word_length, 1));
    ImGui::SameLine(0, 0);
    ImGui::PushStyleColor(ImGuiCol_Text, colour_of(token));
    ImGui::TextUnformatted(std::to_address(token.begin()), std::to_address(token.end()));
    ImGui::PopStyleColor();
    line.remove_prefix(token.size());
  }
}

}  // namespace

void code(const char* id, std::string_view source) {
  std::vector<std::string_view> lines;
  for (std::size_t end = 0; (end = source.find('\n')) != std::string_view::npos; source.remove_prefix(end + 1))
    lines.push_back(source.substr(0, end));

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
      draw_line(lines[row]);
    }
  }
  ImGui::EndChild();
  ImGui::PopStyleVar();
  name_widget("Code");
}

}  // namespace rotor::app::ui
