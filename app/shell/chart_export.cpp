#include "app/shell/chart_export.hpp"

#include <algorithm>

#include "app/shell/screen.hpp"
#include "app/ui/svg.hpp"
#include "app/ui/widgets.hpp"
#include "support/error.hpp"

namespace rotor::app {

void ChartExport::save_all() {
  if (ui::offered_charts().empty()) refuse("there is no chart on the screen");
  for (const ui::Chart& chart : ui::offered_charts()) save(chart.name);
}

void ChartExport::prepare_frame() {
  as_shapes_ = std::exchange(as_pixels_, {});
  if (as_shapes_.empty()) as_pixels_ = std::exchange(asked_, {});
  ImGui::GetStyle().AntiAliasedLines = ImGui::GetStyle().AntiAliasedFill = as_shapes_.empty();
}

void ChartExport::draw_button() {
  const auto pointed_at = [](const ui::Chart& chart) { return chart.area.contains(ImGui::GetIO().MousePos); };
  const auto chart = std::ranges::find_if(ui::offered_charts(), pointed_at);
  if (chart == ui::offered_charts().end() || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return;
  const ui::FontScope small(ui::Face::regular, ui::small_text);
  const ImVec2 size{ui::px(72), ImGui::GetFrameHeight()};
  ImGui::SetNextWindowPos({chart->area.max.x - size.x - ui::px(8), chart->area.min.y + ui::px(4)});
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2());
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, size);
  ImGui::Begin("save chart", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar(3);
  if (ui::button("Save##chart", "This chart as PNG and SVG, and its data as CSV. Ctrl+E saves all that are shown",
                 {size.x, true}))
    save(chart->name);
  ImGui::End();
}

void ChartExport::save_frame(Exports& exports, const render::ImageNotes& notes) {
  for (const ui::Chart& chart : ui::offered_charts()) {
    if (std::ranges::count(as_pixels_, chart.name) != 0) exports.save_png(chart.name, read_screen(chart.area), notes);
    if (!chart.csv.empty()) exports.save(chart.name + ".csv", [csv = chart.csv] { return csv; });
    if (std::ranges::count(as_shapes_, chart.name) == 0) continue;
    const auto png_of = [](ui::Rect area) { return encode_png(read_screen(area)); };
    exports.save(chart.name + ".svg", [svg = ui::svg_of(*ImGui::GetDrawData(), chart.area, png_of)] { return svg; });
  }
}

}  // namespace rotor::app
