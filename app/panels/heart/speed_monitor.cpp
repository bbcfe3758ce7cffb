#include "app/panels/heart/speed_monitor.hpp"

#include <ranges>

#include "app/ui/charts.hpp"
#include "app/ui/plots.hpp"
#include "app/ui/widgets.hpp"
#include "sim/cardiac/kernels/assignment/switches.hpp"
#include "sim/cardiac/kernels/v5_options.hpp"
#include "sim/cardiac/measure/benchmark.hpp"
#include "support/csv.hpp"
#include "support/units.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

constexpr double shown_seconds = 30;

std::string what_changed(const Setup& before, const Setup& now, int n_before, int n) {
  if (now.kernel != before.kernel) return now.kernel;
  if (now.precision != before.precision) return name_of(now.precision);
  if (ghosts_of(now) != std::string_view(ghosts_of(before))) return fmt::format("ghosts: {}", ghosts_of(now));
  if (is_compensated(now) != is_compensated(before)) return is_compensated(now) ? "compensated" : "plain";
  if (copies_to_host(now) != copies_to_host(before)) return copies_to_host(now) ? "copy" : "no copy";
  return n != n_before ? "n = " + std::to_string(n) : "block";
}

}  // namespace

void SpeedMonitor::observe(const Snapshot& snapshot) {
  const Snapshot::Lane& lane = snapshot.main();
  if (!snapshot.running || snapshot.racing() || lane.seconds_per_step == 0 || since_reading_.seconds() < 0.1) return;
  clock_ += std::min(since_reading_.seconds(), 1.0);
  since_reading_.restart();
  if (lane.setup != setup_ || lane.scenario().n != n_) {
    const std::string label = what_changed(setup_, lane.setup, n_, lane.scenario().n);
    if (marks_.empty() || marks_.back().label != label || clock_ - marks_.back().at > 2)
      marks_.push_back({clock_, label});
    setup_ = lane.setup;
    n_ = lane.scenario().n;
  }
  readings_.push_back({clock_, lane.cells_per_second() * 1e-9});
  std::erase_if(readings_, [&](const Reading& reading) { return reading.at < clock_ - shown_seconds; });
  std::erase_if(marks_, [&](const Mark& mark) { return mark.at < clock_ - shown_seconds; });
}

void SpeedMonitor::draw_figures(const Heart& heart) const {
  const Snapshot::Lane& lane = heart.main();
  if (lane.kernel().is_emulated()) {
    return ui::text(
        "Emulated: the real CUDA code runs on the CPU, warp by warp. How fast says nothing about a GPU, so no speed is "
        "shown.",
        ui::palette().warning);
  }
  const double rate = lane.cells_per_second();
  const auto known = [&](const std::string& figure) { return rate > 0 ? figure : "–"; };
  const float width = ui::share_of_row(2);
  ui::figure(known(format_count(rate)), "cell updates a second", width);
  ImGui::SameLine();
  ui::figure(known(format_seconds(lane.seconds_per_step)), "a step", width);
  if (lane.scenario().model) return;
  ui::figure(known(format_number(gigaflops(rate))), "Gflop/s", width);
  ui::tooltip("Counting 28 flops for a cell and step, as cardiacsim does");
  ImGui::SameLine();
  ui::figure(known(format_number(gigabytes_per_second(rate, lane.setup.precision))), "GB/s, nominal", width);
  ui::tooltip(
      "Counting 4 values for a cell and step, as cardiacsim does. A version that takes many steps a pass moves far "
      "fewer: see the roofline.");
  if (heart.snapshot().full_speed || rate == 0) return;
  const double needed = heart.snapshot().pace / lane.run_state.dt() * lane.seconds_per_step;
  if (needed < 1)
    ui::note(fmt::format("This pace needs {:.2g}% of that, so the wave does not show it. F2 compares the versions.",
                         std::min(100 * needed, 99.0)),
             ui::palette().warning);
}

void SpeedMonitor::draw_plot(float height) const {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ui::heading("G cell updates a second, the last 30 s");
  ui::plot("speed", height, [&] {
    if (readings_.empty()) return;
    const double top = 1.3 * std::ranges::max(readings_, {}, &Reading::giga_cells_per_second).giga_cells_per_second;
    const double end = std::max(clock_, 5.0);
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoDecorations);
    ImPlot::SetupAxesLimits(std::max(end - shown_seconds, 0.0), end, 0, top, ImPlotCond_Always);
    const int count = static_cast<int>(readings_.size());
    ImPlot::SetNextFillStyle(ui::as_vec4(ui::palette().accent), 0.25F);
    ImPlot::PlotShaded("##area", &readings_[0].at, &readings_[0].giga_cells_per_second, count, 0, 0, 0,
                       sizeof(Reading));
    ui::next_line(ui::palette().accent);
    ImPlot::PlotLine("##speed", &readings_[0].at, &readings_[0].giga_cells_per_second, count, 0, 0, sizeof(Reading));
    // The latest changes get their labels first, and one that finds no room in either row goes without.
    std::array<float, 2> free_until{FLT_MAX, FLT_MAX};
    for (const auto& [at, label] : std::views::reverse(marks_)) {
      ui::next_line(ui::palette().muted, 1);
      ImPlot::PlotInfLines("##mark", &at, 1);
      const float width = ui::text_width(label, ImGui::GetFontSize()) + ui::px(14);
      const float left = std::min(std::max(ImPlot::PlotToPixels(at, top).x, ImPlot::GetPlotPos().x),
                                  ImPlot::GetPlotPos().x + ImPlot::GetPlotSize().x - width);
      const std::size_t row = left + width <= free_until[0] ? 0 : 1;
      if (left + width > free_until[row]) continue;
      free_until[row] = left;
      const ImVec2 offset{1, 1 + ui::px(24) * static_cast<float>(row)};
      ImPlot::Annotation(at, top, ui::as_vec4(ui::palette().control), offset, true, "%s", label.c_str());
    }
  });
  ui::offer_chart("speed", ui::drawn_since(corner), [&] {
    std::string csv = csv_line("seconds", "cells_per_second", "change");
    for (const auto& [at, speed] : readings_) {
      const auto mark = std::ranges::find(marks_, at, &Mark::at);
      csv += csv_line(at, 1e9 * speed, mark != marks_.end() ? mark->label : "");
    }
    return csv;
  });
}

}  // namespace rotor::app::heart
