#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "app/panels/membrane/typesetting.hpp"
#include "app/panels/membrane/views.hpp"
#include "app/ui/plots.hpp"
#include "support/units.hpp"

namespace rotor::app::psys {
namespace {

// Exact while that is short enough to read.
std::string as_count(double count) {
  if (count < 1e9) return with_commas(static_cast<std::uint64_t>(count));
  return count < 1e15 ? format_count(count) : fmt::format("{:.2e}", count);
}

std::string as_power_of_ten(double value) {
  constexpr const char* raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string power = "10";
  for (const char digit : std::to_string(std::lround(std::log10(value)))) power += raised[digit - '0'];
  return power;
}

void add_objects(const ShownObjects& objects, ImU32 colour) {
  const float size = ui::px(objects.objects.size() > 20 ? 24 : 30);
  Paragraph(objects, size, {ImGui::GetContentRegionAvail().x, FLT_MAX}).add(colour);
}

void draw_identity(Workbench& bench) {
  const Snapshot& snapshot = *bench.snapshot();
  const Model& model = snapshot.problem->model;
  const ShownMembrane& membrane = snapshot.inspection.membrane;
  const float button_width = ui::px(96), right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  {
    const ui::FontScope large(ui::Face::bold, ui::large_text);
    const bool is_skin = membrane.index == 0 && !model.is_tissue();
    ui::text(is_skin ? "The skin"
                     : fmt::format("{} #{}", model.is_tissue() ? "Cell" : "Membrane", with_commas(membrane.index)));
  }
  if (!snapshot.shows_all() || bench.view == View::map) {
    ImGui::SameLine(right - button_width);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ui::px(4));
    if (ui::button(model.is_tissue() ? "First cell" : "Skin", "It is not on the map",
                   {button_width, membrane.index == 0})) {
      bench.inspected = 0;
    }
  }
  std::string facts = "label " + model.labels[membrane.label];
  if (model.kind == ModelKind::ActiveMembranes) facts.append(", charge ").append(sign_of(membrane.charge));
  if (!membrane.candidate.words.empty()) facts.append(". Tries ").append(membrane.candidate.words);
  ui::note(facts);
}

void draw_firings(const Inspection& inspection) {
  for (const ShownFiring& firing : inspection.firings) {
    const std::string times = firing.times > 1 ? "× " + as_count(static_cast<double>(firing.times)) : "";
    const float size = ui::px(inspection.firings.size() > 6 ? 24 : 28), width = ImGui::GetContentRegionAvail().x;
    ui::draw_label(*ImGui::GetWindowDrawList(), times, ImGui::GetCursorScreenPos() + ImVec2(width, 0.3F * size), {1, 0},
                   ui::px(ui::small_text), ui::palette().muted, 0, ui::Face::regular);
    Paragraph(firing.rule, size, width - text_width(times, size)).add(ui::palette().text);
  }
  if (inspection.firings_left_out > 0) ui::note(fmt::format("and {} more", inspection.firings_left_out));
}

void plot_count(const Snapshot& snapshot, const char* name, double Sample::* count, double now, ImU32 colour,
                float height) {
  std::vector<double> steps, counts;
  for (const Sample& sample : snapshot.history) {
    steps.push_back(sample.step);
    counts.push_back(sample.*count);
  }
  const double most = std::max({std::ranges::max(counts), now, 3.0}), step = static_cast<double>(snapshot.step);
  const bool logarithmic = most > 2000;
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
    ImPlot::SetupAxisLimits(ImAxis_X1, 0, last * 1.03, ImPlotCond_Always);
    ImPlot::SetupAxisFormat(ImAxis_Y1, whole_numbers);
    if (logarithmic) {
      ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
    } else {
      const double unit = std::pow(10, std::floor(std::log10(most)));
      ImPlot::SetupAxisTicks(ImAxis_Y1, 0, std::floor(most / unit) * unit, 2);
    }
    ImPlot::SetupAxisLimits(ImAxis_Y1, logarithmic ? 1 : 0, logarithmic ? std::pow(most, 1.15) : most * 1.2,
                            ImPlotCond_Always);
    ImPlot::SetNextFillStyle(ui::as_vec4(colour), 0.18F);
    ui::next_line(colour);
    ImPlot::PlotLine("##count", steps.data(), counts.data(), static_cast<int>(steps.size()), ImPlotLineFlags_Shaded);
    ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, ui::px(6), ui::as_vec4(ui::palette().text), 0);
    ImPlot::PlotScatter("##now", &step, &now, 1);
  });
  ui::mark(fmt::format("Plot of {}", name));
}

}  // namespace

void draw_inspector(Workbench& bench) {
  const Snapshot& snapshot = *bench.snapshot();
  const Inspection& inspection = snapshot.inspection;
  draw_identity(bench);
  // Each half scrolls by itself, so that a long multiset does not push the rules out of sight.
  ui::heading("Holds", as_count(inspection.objects));
  ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, std::max(ImGui::GetContentRegionAvail().y * 0.5F, 1.0F)});
  if (ImGui::BeginChild("holds", {0, 0}, ImGuiChildFlags_AutoResizeY)) {
    ImGui::Indent(ui::px(4));
    add_objects(inspection.membrane.contents, ui::palette().text);
    if (!inspection.gone.objects.empty()) {
      ui::note("No longer");
      add_objects(inspection.gone, ui::palette().muted);
    }
  }
  ImGui::EndChild();
  ui::heading("Rules just applied", with_commas(inspection.firings.size() + inspection.firings_left_out));
  if (ImGui::BeginChild("rules")) draw_firings(inspection);
  ImGui::EndChild();
}

void draw_counts(const Snapshot& snapshot) {
  const float height = (ImGui::GetContentRegionAvail().y - ImGui::GetStyle().ItemSpacing.y) / 2 - 1;
  plot_count(snapshot, snapshot.problem->model.is_tissue() ? "Cells" : "Membranes", &Sample::membranes,
             static_cast<double>(snapshot.membranes), ui::palette().series[1], height);
  plot_count(snapshot, "Objects", &Sample::objects, snapshot.objects, ui::palette().series[2], height);
}

}  // namespace rotor::app::psys
