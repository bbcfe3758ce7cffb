#include "app/panels/heart/physiology_plots.hpp"

#include <fmt/format.h>

#include "app/ui/plots.hpp"
#include "app/ui/widgets.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

constexpr ImPlotAxisFlags bare_axis = ImPlotAxisFlags_NoDecorations;

void plot_samples(std::span<const Sample> samples, const double* xs, const double* ys, ImU32 colour) {
  ui::next_line(colour);
  ImGui::PushID(ys);
  ImPlot::PlotLine("##trace", xs, ys, static_cast<int>(samples.size()), ImPlotItemFlags_NoLegend, 0, sizeof(Sample));
  ImGui::PopID();
}

// At full speed a GPU does whole beats between two samples, and a line through those would mislead.
std::span<const Sample> samples_to_show(const Snapshot& snapshot) {
  constexpr double widest_spacing = 8;
  const std::vector<Sample>& samples = snapshot.recent_samples;
  auto first = samples.end();
  while (first != samples.begin() && (first == samples.end() || first->time - (first - 1)->time <= widest_spacing))
    --first;
  return samples.end() - first > 1 ? std::span(first, samples.end()) : std::span<const Sample>();
}

// A probe has no values from before it was placed.
std::span<const Sample> since_placed(std::span<const Sample> samples, std::size_t probe) {
  const auto unmeasured = [probe](const Sample& sample) { return std::isnan(sample.e[probe]); };
  return samples.last(std::find_if(samples.rbegin(), samples.rend(), unmeasured) - samples.rbegin());
}

void say_in_plot(std::string_view words) {
  ui::draw_label(*ImPlot::GetPlotDrawList(), words, ImPlot::GetPlotPos() + ImPlot::GetPlotSize() / 2, {0.5F, 0.5F},
                 ui::px(ui::small_text), ui::palette().muted, 0, ui::Face::regular);
}

void set_up_recent_time(double now, ImPlotAxisFlags flags, double y_low, double y_high) {
  const double end = std::max(now, Snapshot::recent_time);
  ImPlot::SetupAxes(nullptr, nullptr, flags, bare_axis);
  ImPlot::SetupAxesLimits(end - Snapshot::recent_time, end, y_low, y_high, ImPlotCond_Always);
}

void plot_tip_count(const Heart& heart, float height) {
  const std::vector<TipCount>& counts = heart.snapshot().tip_counts;
  ui::heading("Spiral tips", std::to_string(heart.main().tip_scan.tip_count), ui::palette().accent);
  ui::plot("tips", height, [&] {
    if (counts.empty()) return;
    const double now = heart.main().run_state.time, most = std::ranges::max(counts, {}, &TipCount::tips).tips;
    const double top = most < 4 ? 4 : std::ceil(most / 10) * 10;
    ImPlot::SetupAxesLimits(counts.front().time, std::max(counts.back().time, counts.front().time + 100), -0.12 * top,
                            1.15 * top, ImPlotCond_Always);
    ImPlot::SetupAxisTicks(ImAxis_Y1, 0, top, 3);
    const int count = static_cast<int>(counts.size());
    ImPlot::SetNextFillStyle(ui::as_vec4(ui::palette().accent), 0.25F);
    ImPlot::PlotShaded("##area", &counts[0].time, &counts[0].tips, count, 0, 0, 0, sizeof(TipCount));
    ui::next_line(ui::palette().accent);
    ImPlot::PlotLine("##count", &counts[0].time, &counts[0].tips, count, 0, 0, sizeof(TipCount));
    ui::next_line(ui::palette().text, 2);
    ImPlot::PlotInfLines("##now", &now, now < counts.back().time ? 1 : 0);
  });
}

void plot_ecg(const Heart& heart, std::span<const Sample> samples, float height) {
  double low = -0.02, high = 0.02;
  for (const Sample& sample : samples) low = std::min(low, sample.ecg), high = std::max(high, sample.ecg);
  ui::heading("Pseudo-ECG");
  ui::plot("ecg", height, [&] {
    set_up_recent_time(heart.main().run_state.time, bare_axis, 1.15 * low, 1.15 * high);
    if (samples.empty()) return say_in_plot(heart.snapshot().full_speed ? "Too fast to trace: choose a pace" : "");
    plot_samples(samples, &samples[0].time, &samples[0].ecg, ui::palette().text);
  });
}

void plot_probes(const Heart& heart, std::span<const Sample> samples, float height) {
  const std::size_t probes = heart.main().scenario().probes.size();
  ui::heading("E at the probes");
  ui::plot("probes", height, [&] {
    set_up_recent_time(heart.main().run_state.time, 0, -0.08, 1.08);
    if (probes == 0) return say_in_plot("Place a probe to follow a cell (O)");
    for (std::size_t i = 0; i < probes; ++i) {
      const auto known = since_placed(samples, i);
      if (!known.empty()) plot_samples(known, &known[0].time, &known[0].e[i], ui::palette().series[i + 1]);
    }
  });
}

void plot_nullcline(const char* name, double label_at, ImU32 colour, const std::function<double(double)>& r_at) {
  constexpr int points = 48;
  std::array<double, points> es{}, rs{};
  for (int i = 0; i < points; ++i) rs[i] = r_at(es[i] = 1.15 * i / (points - 1));
  ui::next_line(colour, 2);
  ImPlot::PlotLine(name, es.data(), rs.data(), points);
  ImPlot::Annotation(label_at, r_at(label_at), ui::as_vec4(ui::with_alpha(ui::palette().card, 0.85F)), {0, 0}, true,
                     "%s", name);
}

void plot_phase_plane(const Heart& heart, std::span<const Sample> samples, float height) {
  const Parameters p = heart.main().run_state.parameters();
  ui::heading("Phase plane: R against E");
  ui::plot("phase plane", height, [&] {
    ImPlot::SetupAxesLimits(-0.05, 1.1, -0.2, 1.15 * p.highest_r(), ImPlotCond_Always);
    ImPlot::SetupAxisTicks(ImAxis_X1, 0, 1, 3);
    ImPlot::SetupAxisTicks(ImAxis_Y1, 0, 4, 5);
    const double zero = 0;
    ui::next_line(ui::palette().accent, 2);
    ImPlot::PlotInfLines("##resting", &zero, 1);
    plot_nullcline("dE/dt = 0", 0.33, ui::palette().accent, [&](double e) { return p.kk * (e - p.a) * (1 - e); });
    plot_nullcline("dR/dt = 0", 0.55, ui::palette().muted, [&](double e) { return p.kk * e * (p.b + 1 - e); });

    constexpr double tail_time = 70;
    const auto recent = std::span(
        std::ranges::lower_bound(samples, heart.main().run_state.time - tail_time, {}, &Sample::time), samples.end());
    for (std::size_t i = 0; i < heart.main().scenario().probes.size(); ++i) {
      const auto tail = since_placed(recent, i);
      if (tail.empty()) continue;
      const ImU32 colour = ui::palette().series[i + 1];
      plot_samples(tail, &tail[0].e[i], &tail[0].r[i], colour);
      ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, ui::px(8), ui::as_vec4(colour), ui::px(2),
                                 ui::as_vec4(ui::palette().text));
      ImPlot::PlotScatter("##now", &tail.back().e[i], &tail.back().r[i], 1);
    }
  });
}

// On one line, with the whole of it as a tooltip where it had to be cut.
void draw_title(std::string title) {
  std::ranges::replace(title, '\n', ' ');
  const float width = ImGui::GetContentRegionAvail().x;
  const bool is_long = ui::text_width(title, ui::px(ui::title_text), ui::Face::bold) > width;
  const float size = is_long ? ui::large_text : ui::title_text;
  const std::string shown = ui::fitted(title, ui::px(size), width - 2, ui::Face::bold);
  {
    const ui::FontScope font(ui::Face::bold, size);
    ui::text(shown);
  }
  if (shown != title) ui::tooltip(title);
}

// So that no line ends in the middle of "t = 500".
std::string with_unbroken_equations(std::string words) {
  for (std::size_t at = 0; (at = words.find(" = ", at)) != std::string::npos;) words.replace(at, 3, "\u00a0=\u00a0");
  return words;
}

// Text that is too long for the height gets smaller, and then scrolls.
void draw_caption(const Scenario& scenario, float max_height) {
  const std::string watch = with_unbroken_equations(scenario.watch);
  const std::string advice = scenario.try_this.empty() ? "" : "Try: " + with_unbroken_equations(scenario.try_this);
  const auto height = [&] {
    float sum = -ImGui::GetStyle().ItemSpacing.y;
    for (const std::string* words : {&watch, &advice}) {
      if (words->empty()) continue;
      sum += ImGui::CalcTextSize(words->c_str(), nullptr, false, ImGui::GetContentRegionAvail().x).y +
             ImGui::GetStyle().ItemSpacing.y;
    }
    return sum;
  };
  if (height() <= 0) return;
  const ui::FontScope font(ui::Face::regular, height() > max_height ? ui::small_text : ui::body_text);
  const bool scrolls = height() > max_height;
  if (scrolls) ImGui::BeginChild("caption", {0, max_height});
  if (!watch.empty()) ui::text(watch);
  if (!advice.empty()) ui::text(advice, ui::palette().accent);
  if (scrolls) ImGui::EndChild();
}

}  // namespace

void draw_physiology_column(Heart& heart, ui::Rect where) {
  ui::card("physiology", where, [&] {
    const Scenario& scenario = heart.main().scenario();
    const float headings = 4 * ui::px(41), least_for_plots = ui::px(400);
    draw_title(scenario.title);
    draw_caption(scenario,
                 std::max(ImGui::GetContentRegionAvail().y - headings - least_for_plots - ui::px(8), ui::px(100)));
    const std::span<const Sample> samples = samples_to_show(heart.snapshot());
    const float room = std::max(ImGui::GetContentRegionAvail().y - headings, least_for_plots);
    plot_tip_count(heart, 0.26F * room);
    plot_ecg(heart, samples, 0.16F * room);
    plot_probes(heart, samples, 0.21F * room);
    plot_phase_plane(heart, samples, std::floor(0.37F * room));
    ui::name_widget("Phase plane");
  });
}

}  // namespace rotor::app::heart
