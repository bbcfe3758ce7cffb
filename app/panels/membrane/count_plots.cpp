#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "app/panels/membrane/typesetting.hpp"
#include "app/panels/membrane/views.hpp"
#include "app/ui/charts.hpp"
#include "app/ui/plots.hpp"
#include "support/csv.hpp"

namespace rotor::app::psys {
namespace {

std::string as_power_of_ten(double value) {
  constexpr const char* raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string power = "10";
  for (const char digit : std::to_string(std::lround(std::log10(value)))) power += raised[digit - '0'];
  return power;
}

void plot_count(const Snapshot& snapshot, const char* name, double Sample::* count, double now, ImU32 colour,
                float height) {
  std::vector<double> steps, counts;
  for (const Sample& sample : snapshot.history) {
    steps.push_back(sample.step);
    counts.push_back(sample.*count);
  }
  const double highest = std::max({std::ranges::max(counts), now, 3.0}), step = static_cast<double>(snapshot.step);
  const bool logarithmic = highest > 2000;
  const auto& stages = snapshot.problem->stages;
  const double last =
      stages.empty() ? std::max({steps.back(), step, 5.0}) : static_cast<double>(stages.back().last_step);
  const float top = ImGui::GetCursorPosY();
  ui::heading(logarithmic ? fmt::format("{} (log scale)", name) : name, as_count(now), colour);
  ui::plot(name, std::max(height - (ImGui::GetCursorPosY() - top), 1.0F), [&] {
    const auto whole_numbers = [](double value, char* text, int room, void* /*data*/) {
      const std::string label = value != std::floor(value) ? ""
                                : value < 1e4              ? fmt::format("{}", value)
                                                           : as_power_of_ten(value);
      return std::snprintf(text, room, "%s", label.c_str());
    };
    ImPlot::SetupAxisLimits(ImAxis_X1, -0.025 * last, 1.03 * last, ImPlotCond_Always);
    ImPlot::SetupAxisFormat(ImAxis_Y1, whole_numbers);
    if (logarithmic) {
      ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
    } else {
      const double unit = std::pow(10, std::floor(std::log10(highest)));
      ImPlot::SetupAxisTicks(ImAxis_Y1, 0, std::floor(highest / unit) * unit, 2);
    }
    ImPlot::SetupAxisLimits(ImAxis_Y1, logarithmic ? 1 : 0, logarithmic ? std::pow(highest, 1.15) : highest * 1.2,
                            ImPlotCond_Always);
    ImPlot::SetNextFillStyle(ui::as_vec4(colour), 0.18F);
    ui::next_line(colour);
    ImPlot::PlotLine("##count", steps.data(), counts.data(), static_cast<int>(steps.size()), ImPlotLineFlags_Shaded);
    ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, ui::px(6), ui::as_vec4(ui::palette().text), 0);
    ImPlot::PlotScatter("##now", &step, &now, 1);
  });
  ui::name_widget(fmt::format("Plot of {}", name));
}

}  // namespace

void draw_counts(const Snapshot& snapshot) {
  const float height = (ImGui::GetContentRegionAvail().y - ImGui::GetStyle().ItemSpacing.y) / 2 - 1;
  plot_count(snapshot, snapshot.problem->model.is_tissue() ? "Cells" : "Membranes", &Sample::membranes,
             static_cast<double>(snapshot.membranes), ui::palette().series[1], height);
  plot_count(snapshot, "Objects", &Sample::objects, snapshot.objects, ui::palette().series[2], height);
  ui::offer_chart("counts", ui::window_contents(), [&] {
    std::string csv = csv_line("step", "membranes", "objects");
    for (const Sample& sample : snapshot.history) csv += csv_line(sample.step, sample.membranes, sample.objects);
    return csv;
  });
}

}  // namespace rotor::app::psys
