#include <fmt/format.h>

#include <algorithm>

#include "app/panels/improve/views.hpp"
#include "app/ui/charts.hpp"
#include "app/ui/plots.hpp"
#include "app/ui/widgets.hpp"
#include "support/csv.hpp"
#include "support/units.hpp"

namespace rotor::app::evolution {
namespace {
using namespace improve;

void draw_children(std::span<const Generation> generations, double unit, float pixels_a_generation) {
  ImDrawList& list = *ImPlot::GetPlotDrawList();
  const float radius = std::clamp(0.3F * pixels_a_generation, ui::px(2), ui::px(5));
  const ImU32 colour = ui::with_alpha(ui::palette().series[1], 0.6F);
  for (std::size_t number = 0; number < generations.size(); ++number) {
    const std::vector<double>& rates = generations[number].rates;
    for (std::size_t i = 0; i < rates.size(); ++i) {
      // Spread sideways, so that equal speeds do not hide each other.
      const double place = (static_cast<double>(i) + 0.5) / static_cast<double>(rates.size()) - 0.5;
      const ImVec2 at = ImPlot::PlotToPixels(static_cast<double>(number) + 0.6 * place, rates[i] / unit);
      if (pixels_a_generation < ui::px(4)) {
        list.AddRectFilled(at - ui::px(1, 1), at + ui::px(1, 1), colour);
      } else {
        list.AddCircleFilled(at, radius, colour, 8);
      }
    }
  }
}

void draw_yardstick(const std::string& name, double height, ImU32 colour) {
  ImDrawList& list = *ImPlot::GetPlotDrawList();
  const float y = ImPlot::PlotToPixels(0, height).y, left = ImPlot::GetPlotPos().x,
              right = left + ImPlot::GetPlotSize().x;
  list.AddLine({left, y}, {right, y}, colour, ui::px(3));
  ui::draw_label(list, name, {right - ui::px(14), y}, {1, 0.5F}, ui::px(ui::large_text), colour, ui::palette().card);
}

}  // namespace

void draw_speed_chart(const Evolution& evolution) {
  const Record& record = *evolution.record();
  const auto generations = std::span(record.generations).first(evolution.generation() + 1);
  const bool relative = record.users.has_value();
  const double unit = relative ? evolution.v4() : 1e9;
  std::vector<double> best;
  best.reserve(generations.size());
  for (const Generation& generation : generations) best.push_back(generation.best.rate / unit);
  const double top = 1.08 * std::max({std::ranges::max(best), evolution.v5() / unit, evolution.v4() / unit});
  const double gain = std::max(std::ranges::max(best) - 1, 0.02);
  // The room at the right is for the labels.
  const double labels = std::min(ui::px(150) / std::max(ImGui::GetContentRegionAvail().x - ui::px(90), 1.0F), 0.5F);
  const double right = std::max(evolution.generation(), 10) / (1 - labels);

  ui::plot(
      "speeds", -1,
      [&] {
        ImPlot::SetupAxes("Generation (a dot for each mutant that was right)",
                          !relative             ? "G cell updates a second"
                          : record.card.empty() ? "Cells for an instruction, as written = 1"
                                                : "Speed, as written = 1");
        ImPlot::SetupAxesLimits(-0.7, right, relative ? 1 - gain : 0, relative ? 1 + 1.25 * gain : top,
                                ImPlotCond_Always);
        ImPlot::PushPlotClipRect();
        draw_children(generations, unit, ImPlot::GetPlotSize().x / static_cast<float>(right));
        draw_yardstick(relative ? "as written" : "v4: " + format_count(evolution.v4()), evolution.v4() / unit,
                       ui::palette().muted);
        if (!relative) draw_yardstick("v5: " + format_count(evolution.v5()), evolution.v5() / unit, ui::palette().good);
        ImPlot::PopPlotClipRect();
        ui::next_line(ui::palette().accent, 4);
        ImPlot::PlotLine("best", best.data(), static_cast<int>(best.size()));
        if (evolution.generation() == 0) return;
        const double rate = evolution.best().rate;
        ui::draw_label(*ImPlot::GetPlotDrawList(), relative ? fmt::format("{:.2f}", rate / unit) : format_count(rate),
                       ImPlot::PlotToPixels(evolution.generation() + 0.3, rate / unit) + ui::px(14, 0), {0, 0.5F},
                       ui::px(ui::large_text), ui::palette().on_accent, ui::palette().accent);
      },
      ImPlotFlags_NoLegend, ui::body_text);
  ui::name_widget("Speeds");
  ui::offer_chart("evolution-speeds", ui::window_contents(), [&] {
    std::string csv =
        csv_line("generation", "kind", record.card.empty() ? "cells_per_instruction" : "cells_per_second");
    for (std::size_t number = 0; number < generations.size(); ++number) {
      csv += csv_line(number, "best", generations[number].best.rate);
      for (const double rate : generations[number].rates) csv += csv_line(number, "mutant", rate);
    }
    return csv;
  });
}

void draw_tally(const Evolution& evolution) {
  const Tally& tally = evolution.shown().tally;
  const std::array<std::pair<int, const char*>, 6> counts{
      {{tally.total(), "mutants"},
       {tally.right, "right"},
       {tally.wrong, "wrong"},
       {tally.crashed, evolution.users() != nullptr ? "unsafe" : "crashed"},
       {tally.timed_out, "timed out"},
       {tally.uncompiled, "not compiled"}}};
  const float width = ui::share_of_row(counts.size());
  for (const auto& [count, meaning] : counts) {
    ui::figure(std::to_string(count), meaning, width);
    ImGui::SameLine();
  }
}

}  // namespace rotor::app::evolution
