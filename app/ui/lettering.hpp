#pragma once

#include <string>
#include <string_view>

#include "app/ui/theme.hpp"

// Text that is placed by hand. Sizes are real pixels.
namespace rotor::app::ui {

// Its `anchor`, from (0, 0) at its top left to (1, 1), lies at `at`; on a rounded plate if that has a colour.
void draw_label(ImDrawList& list, std::string_view words, ImVec2 at, ImVec2 anchor, float size, ImU32 colour,
                ImU32 plate = 0, Face face = Face::bold);

float text_width(std::string_view words, float size, Face face = Face::regular);
// Cut short with "…" where it is too wide.
std::string fitted(std::string words, float size, float width, Face face = Face::regular);

// ImGui takes a null end, which an empty view may have, to mean a C string.
inline const char* begin_of(std::string_view words) { return words.empty() ? "" : std::to_address(words.begin()); }
inline const char* end_of(std::string_view words) { return begin_of(words) + words.size(); }

}  // namespace rotor::app::ui
