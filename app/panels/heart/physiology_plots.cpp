#include "app/panels/heart/physiology_plots.hpp"

#include <fmt/format.h>

#include "app/panels/heart/caption.hpp"
#include "app/panels/heart/quantities.hpp"
#include "app/ui/charts.hpp"
#include "app/ui/plots.hpp"
#include "app/ui/widgets.hpp"
#include "sim/cardiac/model/cell_model.hpp"
#include "support/csv.hpp"
#include "support/files.hpp"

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
  const double widest_spacing = max_sample_gap * snapshot.main().scenario().scales().time;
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

void set_up_recent_time(const Heart& heart, ImPlotAxisFlags x_flags, ImPlotAxisFlags y_flags) {
  const Scenario& scenario = heart.main().scenario();
  const double end = std::max(heart.main().run_state.time, recent_time(scenario));
  ImPlot::SetupAxes(nullptr, nullptr, x_flags, y_flags);
  set_up_axis(ImAxis_X1, {end - recent_time(scenario), end}, scenario.scales().time_unit);
}

// With the potentials as they are shown.
std::vector<Sample> in_shown_units(std::span<const Sample> samples, const ShownPotential& potential) {
  std::vector<Sample> shown(samples.begin(), samples.end());
  for (Sample& sample : shown) std::ranges::transform(sample.e, sample.e.begin(), potential);
  return shown;
}

// Tips, filaments or their length, since the run began.
void plot_count(const Heart& heart, double TipCount::* member, float height) {
  const std::vector<TipCount>& counts = heart.snapshot().tip_counts;
  ui::plot(member == &TipCount::tips ? "tips" : "length", height, [&] {
    if (counts.empty()) return;
    const double now = heart.main().run_state.time, most = std::ranges::max(counts, {}, member).*member;
    const double step = most > 100 ? 2 * round_step_below(most / 10) : 10;
    const double top = most < 4 ? 4 : std::ceil(most / step) * step;
    const Scales& scales = heart.main().scenario().scales();
    const double first = counts.front().time;
    set_up_axis(ImAxis_X1, {first, std::max(counts.back().time, first + 100 * scales.time)}, scales.time_unit);
    set_up_axis(ImAxis_Y1, {-0.12 * top, 1.15 * top}, "");
    ImPlot::SetupAxisTicks(ImAxis_Y1, 0, top, 3);
    const int count = static_cast<int>(counts.size());
    ImPlot::SetNextFillStyle(ui::as_vec4(ui::palette().accent), 0.25F);
    ImPlot::PlotShaded("##area", &counts[0].time, &(counts[0].*member), count, 0, 0, 0, sizeof(TipCount));
    ui::next_line(ui::palette().accent);
    ImPlot::PlotLine("##count", &counts[0].time, &(counts[0].*member), count, 0, 0, sizeof(TipCount));
    ui::next_line(ui::palette().text, 2);
    ImPlot::PlotInfLines("##now", &now, now < counts.back().time ? 1 : 0);
  });
}

void plot_ecg(const Heart& heart, std::span<const Sample> samples, float height) {
  double low = -0.02, high = 0.02;
  for (const Sample& sample : samples) low = std::min(low, sample.ecg), high = std::max(high, sample.ecg);
  ui::heading("Pseudo-ECG, about its baseline");
  ui::plot("ecg", height, [&] {
    set_up_recent_time(heart, bare_axis, bare_axis);
    set_up_axis(ImAxis_Y1, {1.15 * low, 1.15 * high}, "");
    const double baseline = 0;
    ui::next_line(ui::palette().muted, 1.5F);
    ImPlot::PlotInfLines("##baseline", &baseline, 1, ImPlotInfLinesFlags_Horizontal);
    if (samples.empty()) return say_in_plot(heart.snapshot().full_speed ? "Too fast to trace: choose a pace" : "");
    plot_samples(samples, &samples[0].time, &samples[0].ecg, ui::palette().text);
  });
}

// The span with a margin, and more where a beat leaves it.
Span potentials_to_show(const ShownPotential& potential, std::span<const Sample> samples) {
  Span shares{0, 1};
  for (const Sample& sample : samples) {
    for (const double value : sample.e) {
      const double share = potential.span.share_of(value);
      if (std::abs(share) < 10)
        shares = {std::min(shares.from, std::round(10 * share) / 10), std::max(shares.to, std::round(10 * share) / 10)};
    }
  }
  return {potential.span.at(shares.from - 0.08), potential.span.at(shares.to + 0.08)};
}

void plot_probes(const Heart& heart, std::span<const Sample> samples, float height) {
  const std::size_t probes = heart.main().scenario().probes.size();
  const ShownPotential potential(heart.main().scenario());
  const bool in_millivolts = !potential.unit.empty();
  ui::heading(potential.name + " at the probes");
  ui::plot("probes", height, [&] {
    set_up_recent_time(heart, 0, in_millivolts ? 0 : bare_axis);
    set_up_axis(ImAxis_Y1, potentials_to_show(potential, samples), potential.unit);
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

void draw_aliev_panfilov_plane(const Parameters& p) {
  ImPlot::SetupAxesLimits(-0.05, 1.1, -0.2, 1.15 * p.highest_r(), ImPlotCond_Always);
  ImPlot::SetupAxisTicks(ImAxis_X1, 0, 1, 3);
  ImPlot::SetupAxisTicks(ImAxis_Y1, 0, 4, 5);
  const double zero = 0;
  ui::next_line(ui::palette().accent, 2);
  ImPlot::PlotInfLines("##resting", &zero, 1);
  plot_nullcline("dE/dt = 0", 0.33, ui::palette().accent, [&](double e) { return p.kk * (e - p.a) * (1 - e); });
  plot_nullcline("dR/dt = 0", 0.55, ui::palette().muted, [&](double e) { return p.kk * e * (p.b + 1 - e); });
}

// The recovery variable at which one of a two-state model's derivatives is 0, or NaN. By false position.
double on_nullcline(const Dynamics& model, int state, double potential, Span within) {
  const FieldSet& fields = model.cell->fields;
  const auto derivative = [&](double recovery) {
    std::array<double, 2> states{potential, potential};
    states[fields.recovery] = recovery;
    return cell::derivatives_of(*model.cell->equations, {states, model.constants})[state];
  };
  Span values{derivative(within.from), derivative(within.to)};
  if (!(values.from * values.to < 0)) return NAN;
  double root = 0;
  for (int round = 0; round < 4; ++round) {
    root = within.at(values.share_of(0));
    const double value = derivative(root);
    if (value * values.from > 0) {
      within.from = root, values.from = value;
    } else {
      within.to = root, values.to = value;
    }
  }
  return root;
}

void draw_model_plane(const Scenario& scenario, const Dynamics& model, std::span<const Sample> samples) {
  const FieldSet& fields = scenario.fields();
  const ShownPotential potential(scenario);
  const Span across = potentials_to_show(potential, samples);
  const Span up{fields.recovery_span.at(-0.15), fields.recovery_span.at(1.15)};
  set_up_axis(ImAxis_X1, across, potential.unit);
  set_up_axis(ImAxis_Y1, up, "");
  if (fields.size() != 2) return;
  for (const int state : {fields.potential, fields.recovery}) {
    constexpr int points = 64;
    std::array<double, points> xs{}, ys{};
    for (int i = 0; i < points; ++i) {
      xs[i] = across.at(i / (points - 1.0));
      ys[i] = on_nullcline(model, state, potential.own_span.at(potential.span.share_of(xs[i])), up);
    }
    for (int i = 0; i + 1 < points; ++i) {
      if (!std::isfinite(ys[i] + ys[i + 1])) continue;
      ui::next_line(state == fields.potential ? ui::palette().accent : ui::palette().muted, 2);
      ImPlot::PlotLine("##nullcline", &xs[i], &ys[i], 2);
    }
  }
}

void plot_phase_plane(const Heart& heart, std::span<const Sample> samples, float height) {
  const Scenario& scenario = heart.main().scenario();
  const FieldSet& fields = scenario.fields();
  ui::heading(fmt::format("Phase plane: {} against {}", short_name(fields.names[fields.recovery]),
                          ShownPotential(scenario).name));
  ui::plot("phase plane", height, [&] {
    scenario.model ? draw_model_plane(scenario, *scenario.model, samples)
                   : draw_aliev_panfilov_plane(heart.main().run_state.parameters());
    const double tail_time = 70 * scenario.scales().time;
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

std::string counts_csv(const Heart& heart, const char* column, double TipCount::* member) {
  std::string csv = csv_line("time", column);
  for (const TipCount& count : heart.snapshot().tip_counts) csv += csv_line(count.time, count.*member);
  return csv;
}

// Under its heading, with the present value at the right.
void chart_count(const Heart& heart, const char* heading, const std::string& now, const char* column,
                 double TipCount::* member, float height) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ui::heading(heading, now, ui::palette().accent);
  plot_count(heart, member, height);
  ui::offer_chart(file_name_from(column), ui::drawn_since(corner), [&] { return counts_csv(heart, column, member); });
}

void chart_samples(const Heart& heart, const char* name, void (*plot)(const Heart&, std::span<const Sample>, float),
                   std::span<const Sample> samples, float height) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  plot(heart, samples, height);
  ui::offer_chart(name, ui::drawn_since(corner), [&] { return traces_csv(samples); });
}

void plot_volume_signals(const Heart& heart, std::span<const Sample> samples, float room) {
  const Scenario& scenario = heart.main().scenario();
  const TipScan& scan = heart.main().tip_scan;
  const double length = scan.filament_length * scenario.length;
  chart_count(heart, "Filaments", std::to_string(scan.tip_count), "filaments", &TipCount::tips, 0.24F * room);
  chart_count(
      heart, "Their length",
      with_unit(fmt::format("{:.{}f}", length, length > 0 && length < 10 ? 1 : 0), scenario.scales().length_unit),
      "filament_length", &TipCount::filament_length, 0.24F * room);
  ui::name_widget("Filament length");
  chart_samples(heart, "ecg", plot_ecg, samples, 0.27F * room);
  chart_samples(heart, "probes", plot_probes, samples, std::floor(0.25F * room));
  ui::name_widget("Probe traces");
}

}  // namespace

void draw_physiology_column(Heart& heart, ui::Rect where) {
  ui::card("physiology", where, [&] {
    const Scenario& scenario = heart.main().scenario();
    const float headings = 4 * ui::px(41), least_for_plots = ui::px(400);
    draw_title(scenario.title);
    if (!heart.services.has_caption)
      draw_caption(scenario,
                   std::max(ImGui::GetContentRegionAvail().y - headings - least_for_plots - ui::px(8), ui::px(100)));
    const std::vector<Sample> samples = in_shown_units(samples_to_show(heart.snapshot()), ShownPotential(scenario));
    const float room = std::max(ImGui::GetContentRegionAvail().y - headings, least_for_plots);
    if (scenario.anatomy) return plot_volume_signals(heart, samples, room);
    chart_count(heart, "Spiral tips", std::to_string(heart.main().tip_scan.tip_count), "tips", &TipCount::tips,
                0.26F * room);
    chart_samples(heart, "ecg", plot_ecg, samples, 0.16F * room);
    chart_samples(heart, "probes", plot_probes, samples, 0.21F * room);
    chart_samples(heart, "phase-plane", plot_phase_plane, samples, std::floor(0.37F * room));
    ui::name_widget("Phase plane");
  });
}

}  // namespace rotor::app::heart
