#include "app/ui/highlight.hpp"

#include <algorithm>
#include <set>

#include "app/ui/lettering.hpp"

namespace rotor::app::ui {
namespace {

bool is_word_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80; }

ImU32 colour_of(std::string_view token) {
  static const std::set<std::string_view> keywords{
      "auto",   "bool",     "break",    "class",    "const",  "constexpr", "continue",  "double", "else",
      "extern", "float",    "for",      "if",       "inline", "int",       "namespace", "return", "static",
      "struct", "template", "typename", "unsigned", "using",  "void",      "while"};
  static const std::set<std::string_view> cuda_words{"blockDim",      "blockIdx",  "gridDim", "threadIdx",
                                                     "block_barrier", "this_grid", "dot"};
  if (token.starts_with("//")) return palette().good;
  if (token.starts_with('#')) return palette().muted;
  if (token.starts_with("__") || token.starts_with("task") || cuda_words.contains(token)) return palette().accent;
  return keywords.contains(token) ? palette().series[1] : palette().text;
}

ImU32 colour_of_clause(std::string_view word) {
  const auto& series = palette().series;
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

}  // namespace

void draw_highlighted(std::string_view line, ImVec2 at, float size) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  // A task's pragma has clauses to pick out.
  constexpr std::string_view pragma = "#pragma omp ";
  while (!line.empty()) {
    const bool to_the_end = line.starts_with("//") || line.starts_with('#');
    const auto word_length = static_cast<std::size_t>(std::ranges::find_if_not(line, is_word_letter) - line.begin());
    std::string_view token = line.substr(0, to_the_end ? line.size() : std::max<std::size_t>(word_length, 1));
    if (token.starts_with(pragma) && token.substr(pragma.size()).starts_with("task")) token = pragma;
    ImU32 colour = colour_of(token);
    if (colour_of_clause(token) != 0 && line.substr(token.size()).starts_with('(')) {
      colour = colour_of_clause(token);
      token = line.substr(0, length_of_call(line));
      list.AddRectFilled(at + ImVec2(-2, 1), at + ImVec2(text_width(token, size, Face::mono) + 2, size),
                         with_alpha(colour, 0.16F), size / 5);
    }
    draw_label(list, token, at, {0, 0}, size, colour, 0, Face::mono);
    at.x += text_width(token, size, Face::mono);
    line.remove_prefix(token.size());
  }
}

}  // namespace rotor::app::ui
