#include "app/ui/lettering.hpp"

#include <algorithm>
#include <cmath>

namespace rotor::app::ui {

void draw_label(ImDrawList& list, std::string_view words, ImVec2 at, ImVec2 anchor, float size, ImU32 colour,
                ImU32 plate, Face face) {
  if (words.empty()) return;
  size = std::max(std::round(size), 4.0F);
  const ImVec2 padding = plate != 0 ? ImVec2(0.4F * size, 0.15F * size) : ImVec2();
  const ImVec2 extent = font(face)->CalcTextSizeA(size, FLT_MAX, 0, begin_of(words), end_of(words)) + padding * 2;
  const ImVec2 corner = at - extent * anchor;
  if (plate != 0) list.AddRectFilled(corner, corner + extent, plate, 0.3F * size);
  list.AddText(font(face), size, corner + padding, colour, begin_of(words), end_of(words));
}

float text_width(std::string_view words, float size, Face face) {
  return font(face)->CalcTextSizeA(std::max(std::round(size), 4.0F), FLT_MAX, 0, begin_of(words), end_of(words)).x;
}

std::string fitted(std::string words, float size, float width, Face face) {
  if (text_width(words, size, face) <= width) return words;
  const float room = width - text_width("…", size, face);
  if (room <= 0) return {};
  const char* rest = nullptr;
  font(face)->CalcTextSizeA(std::round(size), room, 0, words.c_str(), nullptr, &rest);
  words.resize(rest - words.c_str());
  return words + "…";
}

}  // namespace rotor::app::ui
