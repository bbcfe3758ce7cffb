#include "app/ui/widget_rects.hpp"

namespace rotor::app::ui {
namespace {
std::map<std::string, WidgetRect> marked;
}  // namespace

void name_widget(std::string_view name, bool label_fits) {
  const Rect rect{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  const ImDrawList& list = *ImGui::GetWindowDrawList();
  const Rect visible{list.GetClipRectMin() - ImVec2(1, 1), list.GetClipRectMax() + ImVec2(2, 2)};
  marked[std::string(name)] = {rect, !label_fits || !visible.contains(rect.min) || !visible.contains(rect.max)};
}

const std::map<std::string, WidgetRect>& widget_rects() { return marked; }
void clear_widget_rects() { marked.clear(); }

}  // namespace rotor::app::ui
