#include "app/panels/heart/model/analysis_view.hpp"

#include <fmt/format.h>

#include <ranges>

#include "app/panels/heart/caption.hpp"
#include "app/panels/heart/quantities.hpp"
#include "app/shell/window.hpp"
#include "app/ui/charts.hpp"
#include "app/ui/plots.hpp"
#include "app/ui/widgets.hpp"
#include "support/csv.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

// A line for each probe, with its two latest beats, which differ in alternans.
void draw_probe_figures(const Snapshot& snapshot) {
  const Scenario& scenario = snapshot.main().scenario();
  const Scales& scales = scenario.scales();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x, row = ui::px(29);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  constexpr std::array<float, 4> ends{0.3F, 0.52F, 0.75F, 1};
  const auto write_row = [&](float y, const std::array<std::string, 4>& words, float size, ImU32 colour) {
    for (std::size_t i = 0; i < ends.size(); ++i)
      ui::draw_label(list, words[i], corner + ImVec2(ends[i] * width, y), {1, 0.5F}, ui::px(size), colour);
  };
  write_row(row / 2, {"APD", "the one before", "rest (DI)", "velocity"}, ui::small_text, ui::palette().muted);
  for (std::size_t probe = 0; probe < scenario.probes.size(); ++probe) {
    std::vector<Beat> ended = snapshot.beats[probe];
    std::erase_if(ended, [](const Beat& beat) { return !beat.apd; });
    const Beat last = ended.empty() ? Beat{} : ended.back(), before = ended.size() < 2 ? Beat{} : ended.end()[-2];
    const auto time = [&](std::optional<double> value) {
      return value ? time_text(*value, scales, scales.time_unit.empty()) : "–";
    };
    const float y = row * (static_cast<float>(probe) + 1.5F);
    list.AddCircleFilled(corner + ImVec2(ui::px(12), y), ui::px(12), ui::palette().series[probe + 1]);
    ui::draw_label(list, std::to_string(probe + 1), corner + ImVec2(ui::px(12), y), {0.5F, 0.5F},
                   ui::px(ui::small_text), ui::palette().on_accent);
    write_row(y,
              {time(last.apd), time(before.apd), time(last.interval),
               last.velocity ? velocity_text(*last.velocity, scales) : "–"},
              ui::body_text, ui::palette().text);
  }
  ImGui::Dummy({width, row * static_cast<float>(scenario.probes.size() + 1)});
  ui::name_widget("Beats");
  ui::tooltip(
      "The action potential's duration, the diastolic interval before it and the conduction velocity, for the "
      "latest beat that has ended at each probe (O places one). A volume has no velocity");
}

void plot_curve(const RestitutionCurve& curve, ImU32 colour, ImU32 steep_colour, float weight) {
  for (std::size_t i = 1; i < curve.points.size(); ++i) {
    const auto& [interval, apd] = curve.points[i - 1];
    ui::next_line(curve.slope_at(i) > 1 ? steep_colour : colour, weight);
    ImPlot::PlotLine("##curve", &interval, &apd, 2, 0, 0, sizeof(RestitutionCurve::Point));
  }
}

// Touches the curve where its slope is 1.
void plot_unit_slope(const RestitutionCurve& curve, double reach) {
  const auto touching = std::ranges::max(
      curve.points, {}, [](const RestitutionCurve::Point& point) { return point.apd - point.interval; });
  const std::array xs{touching.interval - reach, touching.interval + reach},
      ys{touching.apd - reach, touching.apd + reach};
  ui::next_line(ui::palette().muted, 1.5F);
  ImPlot::PlotLine("##unit slope", xs.data(), ys.data(), 2);
  ImPlot::Annotation(xs[1], ys[1], ui::as_vec4(ui::with_alpha(ui::palette().card, 0.85F)), {ui::px(4), 0}, true,
                     "slope 1");
}

void plot_beats(const Snapshot& snapshot) {
  const double now = snapshot.main().run_state.time, lifetime = 1.5 * recent_time(snapshot.main().scenario());
  for (std::size_t probe = 0; probe < max_probes; ++probe) {
    for (const Beat& beat : snapshot.beats[probe]) {
      if (!beat.apd || !beat.interval) continue;
      const auto freshness = static_cast<float>(std::clamp(1 - (now - beat.time) / lifetime, 0.2, 1.0));
      ImPlot::GetPlotDrawList()->AddCircleFilled(ImPlot::PlotToPixels(*beat.interval, *beat.apd),
                                                 ui::px(3 + 5 * freshness),
                                                 ui::with_alpha(ui::palette().series[probe + 1], freshness));
    }
  }
}

// The intervals and the durations that the plot must hold. The curves' flat ends are left out, and so are odd beats
// beside a tip.
std::pair<Span, Span> extent_of(const Snapshot& snapshot, std::initializer_list<const RestitutionCurve*> curves) {
  const double step = 5 * snapshot.main().scenario().scales().time;
  Span apds{HUGE_VAL, 0};
  const auto take_in = [&](double apd) { apds = {std::min(apds.from, apd), std::max(apds.to, apd)}; };
  for (const RestitutionCurve* curve : curves) {
    for (const auto& point : curve->points) take_in(point.apd);
  }
  const bool has_curve = apds.to > 0;
  double interval = 0;
  for (const Beat& beat : snapshot.beats | std::views::join) {
    interval = std::max(interval, beat.interval.value_or(0));
    if (beat.apd && !has_curve) take_in(*beat.apd);
  }
  if (apds.to == 0) apds = {0, 5 * step};
  const auto above = [step](double time) { return step * std::ceil(1.1 * time / step); };
  return {{0, above(std::clamp(interval, 0.7 * apds.to, 4 * apds.to))},
          {step * std::floor(0.65 * apds.from / step), above(apds.to)}};
}

render::Image image_of(const SpaceTimePlot& plot, const render::ColourMap& map) {
  const ImVec4 card = ui::as_vec4(ui::palette().card);
  const auto byte = [](float share) { return static_cast<std::uint8_t>(std::lround(255 * share)); };
  std::array<render::Rgb, render::ColourMap::size> colours = map.colours;
  colours[SpaceTimePlot::scar] = render::scar_colour;
  colours[SpaceTimePlot::unknown] = {byte(card.x), byte(card.y), byte(card.z)};
  render::Image image{SpaceTimePlot::columns, line_points};
  image.pixels.reserve(plot.values.size() * line_points);
  for (int point = 0; point < line_points; ++point) {
    for (const SpaceTimePlot::Column& column : plot.values) image.pixels.push_back(colours[column[point]]);
  }
  return image;
}

std::string restitution_csv(const RestitutionCurve& present, const RestitutionCurve& earlier,
                            const Snapshot& snapshot) {
  std::string csv = csv_line("series", "diastolic_interval", "apd");
  for (const auto& [interval, apd] : present.points) csv += csv_line("curve", interval, apd);
  for (const auto& [interval, apd] : earlier.points) csv += csv_line("earlier curve", interval, apd);
  for (std::size_t probe = 0; probe < max_probes; ++probe) {
    for (const Beat& beat : snapshot.beats[probe]) {
      if (beat.apd && beat.interval) csv += csv_line(fmt::format("probe {}", probe + 1), *beat.interval, *beat.apd);
    }
  }
  return csv;
}

std::string space_time_csv(const SpaceTimePlot& plot, const Scenario& scenario) {
  const Span potentials = ShownPotential(scenario).span;
  const double length = distance_between(scenario.line->from, scenario.line->to) * scenario.length;
  std::string csv = csv_line("time", "distance", "potential");
  for (int column = 0; column < std::ssize(plot.values); ++column) {
    for (int point = 0; point < line_points; ++point) {
      const std::uint8_t level = plot.values[column][point];
      if (level >= SpaceTimePlot::scar) continue;
      csv += fmt::format("{:.6g},{:.4g},{:.4g}\n", plot.times.at((column + 0.5) / SpaceTimePlot::columns),
                         length * point / (line_points - 1), potentials.at(level / (SpaceTimePlot::scar - 1.0)));
    }
  }
  return csv;
}

}  // namespace

void AnalysisView::measure() {
  worker_.cancel();
  if (curve_is_outdated()) earlier_curve_ = curve();
  measured_ = heart_.main().run_state.scenario;
  curve_ = std::make_shared<Synchronized<RestitutionCurve>>();
  worker_.post([scenario = measured_, curve = curve_](const std::stop_token& cancelled) {
    measure_restitution(*scenario, cancelled, [&](const RestitutionCurve& so_far) { curve->exchange(so_far); });
    Window::wake();
  });
}

bool AnalysisView::curve_is_outdated() const {
  const Scenario& now = heart_.main().scenario();
  return measured_ && (measured_->model != now.model || measured_->parameters != now.parameters);
}

void AnalysisView::update() {
  if (measured_ && measured_->title != heart_.main().scenario().title) {
    worker_.cancel();
    measured_.reset();
    curve_ = std::make_shared<Synchronized<RestitutionCurve>>();
    earlier_curve_ = {};
  }
  const bool analysing = heart_.view.shows(Column::restitution);
  if (heart_.snapshot().analysing != analysing)
    heart_.client.post([analysing](Session& session) { session.set_analysing(analysing); });
}

void AnalysisView::draw_buttons() {
  View& view = heart_.view;
  const float width = ui::share_of_row(3);
  if (ui::button("Measure", "The restitution curve, from ever earlier beats on a small sheet of this tissue (Enter)",
                 {width}))
    measure();
  ImGui::SameLine();
  if (ui::button("Draw a line", "Drag across the tissue to say where the space-time plot looks (W)",
                 {width, view.tool == Tool::line}))
    view.tool = view.tool == Tool::line ? Tool::stimulate : Tool::line;
  ImGui::SameLine();
  if (ui::button("Activation map", "Colour each cell by when it last fired, with isochrones (I)",
                 {width, view.field == Field::activation}))
    view.toggle_activation_map();
}

void AnalysisView::plot_restitution(float height) const {
  const RestitutionCurve present = curve();
  const Scales& scales = heart_.main().scenario().scales();
  const std::optional<double> slope = present.steepest_slope(), steep_below = present.steep_below();
  const bool outdated = curve_is_outdated();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ui::heading("Restitution: APD against DI",
              measuring() ? "measuring…"
              : outdated  ? "Enter measures again"
              : slope     ? fmt::format("slope up to {:.2f}", *slope)
                          : "",
              outdated || measuring() ? ui::palette().muted
              : steep_below           ? ui::palette().danger
                                      : ui::palette().good);
  ui::plot("restitution", height, [&] {
    const auto [intervals, apds] = extent_of(heart_.snapshot(), {&present, &earlier_curve_});
    set_up_axis(ImAxis_X1, intervals, scales.time_unit);
    set_up_axis(ImAxis_Y1, apds, scales.time_unit);
    const ImU32 faded = ui::with_alpha(ui::palette().muted, 0.6F);
    plot_curve(earlier_curve_, faded, faded, 2);
    if (steep_below && !outdated) {
      const std::array xs{0.0, *steep_below}, ys{apds.to, apds.to};
      ImPlot::SetNextFillStyle(ui::as_vec4(ui::palette().danger), 0.12F);
      ImPlot::PlotShaded("##steep", xs.data(), ys.data(), 2);
      plot_unit_slope(present, 0.2 * apds.width());
    }
    outdated ? plot_curve(present, faded, faded, 2) : plot_curve(present, ui::palette().text, ui::palette().danger, 4);
    ImPlot::PushPlotClipRect();
    plot_beats(heart_.snapshot());
    ImPlot::PopPlotClipRect();
    if (!measured_) say_in_plot("Enter measures the curve. The dots are beats at the probes.");
  });
  ui::name_widget("Restitution");
  ui::offer_chart("restitution", ui::drawn_since(corner),
                  [&] { return restitution_csv(present, earlier_curve_, heart_.snapshot()); });
}

void AnalysisView::plot_space_time(float height) {
  const SpaceTimePlot& plot = heart_.snapshot().space_time;
  const Scenario& scenario = heart_.main().scenario();
  const ImVec2 top_left = ImGui::GetCursorScreenPos();
  ui::heading(ShownPotential(scenario).name + " along the line, from its dot, against time");
  ui::plot("space-time", height, [&] {
    if (plot.values.empty() || !scenario.line) {
      ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoDecorations, ImPlotAxisFlags_NoDecorations);
      return say_in_plot("Press W, and drag a line across the tissue");
    }
    const auto [from, to] = *scenario.line;
    const double length = std::max(distance_between(from, to), 1e-3) * scenario.length;
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoGridLines,
                      ImPlotAxisFlags_NoGridLines | ImPlotAxisFlags_Invert);
    set_up_axis(ImAxis_X1, plot.times, scenario.scales().time_unit);
    set_up_axis(ImAxis_Y1, {0, length}, scenario.scales().length_unit);
    if (!space_time_) space_time_.emplace(SpaceTimePlot::columns, line_points, render::Texture::Format::rgb);
    space_time_->upload(image_of(plot, render::find_colour_map(heart_.services.settings.colour_map)).pixels.data());
    const ImVec2 corner = ImPlot::GetPlotPos();
    ImPlot::GetPlotDrawList()->AddImage(static_cast<ImTextureID>(space_time_->id()), corner,
                                        corner + ImPlot::GetPlotSize());
  });
  ui::name_widget("Space-time");
  if (scenario.line)
    ui::offer_chart("space-time", ui::drawn_since(top_left), [&] { return space_time_csv(plot, scenario); });
}

void AnalysisView::draw(ui::Rect where) {
  ui::card("analysis", where, [&] {
    const Scenario& scenario = heart_.main().scenario();
    const float headings = 2 * ui::px(41), least_for_plots = ui::px(300);
    draw_title(scenario.title);
    if (!heart_.services.has_caption)
      draw_caption(scenario, std::max(ImGui::GetContentRegionAvail().y - headings - ui::px(560), ui::px(100)));
    if (!heart_.services.presenting) draw_buttons();
    draw_probe_figures(heart_.snapshot());
    const float room = std::max(ImGui::GetContentRegionAvail().y - headings, least_for_plots);
    plot_restitution(std::floor(0.56F * room));
    plot_space_time(std::floor(0.44F * room));
  });
}

}  // namespace rotor::app::heart
