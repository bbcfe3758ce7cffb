#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/ui/widget_rects.hpp"

// The charts of the latest frame, which the shell offers to save.
namespace rotor::app::ui {

struct Chart {
  std::string name;  // of its files
  Rect area;
  std::string csv;  // only while it is being saved
};

// Call it for each chart that is drawn. `csv` is called at once or never.
void offer_chart(const std::string& name, Rect area, const std::function<std::string()>& csv);
// From a place where the cursor was to the end of the last item, as wide as the window's contents.
Rect drawn_since(ImVec2 corner);
Rect window_contents();

// The next frame's charts of these names will bring their data.
void forget_charts(std::vector<std::string> wanted_next);
const std::vector<Chart>& offered_charts();

}  // namespace rotor::app::ui
