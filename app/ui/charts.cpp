#include "app/ui/charts.hpp"

#include <algorithm>

#include "app/ui/theme.hpp"

namespace rotor::app::ui {
namespace {
std::vector<Chart> offered;
std::vector<std::string> wanted_charts;
}  // namespace

void offer_chart(const std::string& name, Rect area, const std::function<std::string()>& csv) {
  const ImVec2 margin = px(8, 4);
  offered.push_back(
      {name, {area.min - margin, area.max + margin}, std::ranges::count(wanted_charts, name) != 0 ? csv() : ""});
}

Rect drawn_since(ImVec2 corner) {
  return {corner, {ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x, ImGui::GetItemRectMax().y}};
}

Rect window_contents() {
  const ImVec2 inset = px(11, 7);  // clear of the round corners, margin included
  return {ImGui::GetWindowPos() + inset, ImGui::GetWindowPos() + ImGui::GetWindowSize() - inset};
}

void forget_charts(std::vector<std::string> wanted_next) {
  offered.clear();
  wanted_charts = std::move(wanted_next);
}

const std::vector<Chart>& offered_charts() { return offered; }

}  // namespace rotor::app::ui
