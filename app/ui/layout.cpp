#include "app/ui/layout.hpp"

#include <algorithm>

#include "app/ui/theme.hpp"

namespace rotor::app::ui {
namespace {

float gap() { return px(12); }

void child(const char* id, Rect where, ImGuiChildFlags child_flags, ImGuiWindowFlags flags, ImU32 colour,
           const std::function<void()>& contents) {
  if (where.size().x < 1 || where.size().y < 1) return;
  ImGui::SetCursorScreenPos(where.min);
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colour);
  const bool visible = ImGui::BeginChild(id, where.size(), child_flags, flags);
  ImGui::PopStyleColor();
  if (visible) contents();
  ImGui::EndChild();
}

}  // namespace

void card(const char* id, Rect where, const std::function<void()>& contents) {
  child(id, where, ImGuiChildFlags_AlwaysUseWindowPadding, 0, palette().card, contents);
}

void area(const char* id, Rect where, const std::function<void()>& contents) {
  child(id, where, 0, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBackground,
        0, contents);
}

float card_height(float contents) { return contents + 2 * ImGui::GetStyle().WindowPadding.y + 1; }

Rect cut_left(Rect& rest, float width) {
  const Rect piece{rest.min, {rest.min.x + width, rest.max.y}};
  rest.min.x += width + gap();
  return piece;
}

Rect cut_right(Rect& rest, float width) {
  const Rect piece{{rest.max.x - width, rest.min.y}, rest.max};
  rest.max.x -= width + gap();
  return piece;
}

Rect cut_top(Rect& rest, float height) {
  const Rect piece{rest.min, {rest.max.x, rest.min.y + height}};
  rest.min.y += height + gap();
  return piece;
}

Rect cut_bottom(Rect& rest, float height) {
  const Rect piece{{rest.min.x, rest.max.y - height}, rest.max};
  rest.max.y -= height + gap();
  return piece;
}

Rect cut_controls(Rect& rest) { return cut_left(rest, std::min(px(416), 0.4F * rest.size().x)); }

}  // namespace rotor::app::ui
