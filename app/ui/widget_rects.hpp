#pragma once

#include <imgui.h>

#include <map>
#include <string>
#include <string_view>

// Where each named widget was drawn in the latest frame, so that a test or a script can use it as a person would.
namespace rotor::app::ui {

struct Rect {
  ImVec2 min;
  ImVec2 max;

  ImVec2 size() const { return max - min; }
  ImVec2 centre() const { return (min + max) / 2; }
  bool contains(ImVec2 point) const {
    return point.x >= min.x && point.y >= min.y && point.x < max.x && point.y < max.y;
  }
};

struct WidgetRect {
  Rect rect;
  bool clipped;  // partly hidden, or too small for its label
};

// Names the item that was just drawn. The widgets in widgets.hpp do this with their labels.
void name_widget(std::string_view name, bool label_fits = true);
const std::map<std::string, WidgetRect>& widget_rects();
void clear_widget_rects();

}  // namespace rotor::app::ui
