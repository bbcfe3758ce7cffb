#include "app/panels/membrane/population_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/panels/membrane/neuron_graph.hpp"
#include "app/panels/membrane/typesetting.hpp"
#include "app/ui/charts.hpp"
#include "app/ui/plots.hpp"
#include "support/files.hpp"
#include "support/units.hpp"

namespace rotor::app::psys {

using namespace membrane;

namespace {

constexpr double seconds_to_play = 12;

std::string as_population(double count) { return count < 100 ? fmt::format("{:.1f}", count) : as_count(count + 0.5); }

// Returns whether it was moved to another whole number.
template <class Whole>
bool count_slider(const std::string& label, Whole& count, Whole shown, double most, const char* tip) {
  double value = std::min(static_cast<double>(shown), most);
  const ui::SliderChange change = ui::slider(label, value, 1, most, with_commas(shown), tip, most > 100);
  if (!change) return false;
  const double unit = change.typed ? 1 : std::pow(10, std::max(std::floor(std::log10(value)) - 1, 0.0));
  count = static_cast<Whole>(std::round(value / unit) * unit);
  return count != shown;
}

}  // namespace

void PopulationView::update(const SharedProblem& problem) {
  // A slider or an edit makes another problem of the same file, whose plots stay until there are new ones.
  if (!request_.problem || request_.problem->title != problem->title) {
    request_ = {.runs = request_.runs, .processor = request_.processor};
    result_.reset();
    pause_at(std::nullopt);
  }
  request_.problem = problem;
  if (std::string failure = session_.take_failure(); !failure.empty()) failure_ = std::move(failure);
  if (requested_ != request_) {
    session_.run(request_);
    requested_ = request_;
    failure_.clear();
    since_asked_.restart();
  }
  if (const auto latest = session_.result();
      latest != result_ && latest && latest->request.problem->title == problem->title) {
    if (!result_ || result_->request.populations != latest->request.populations)
      typed_populations_ = latest->request.populations;
    result_ = latest;
  }
  if (!playing_ || !result_) return;
  const double due = since_moved_.seconds() / seconds_to_play * result_->request.cycles;
  if (due < 1) return;
  cycle_ = cycle() + static_cast<int>(std::min(due, 1e6));
  since_moved_.restart();
  if (cycle_ >= result_->request.cycles) pause_at(std::nullopt);
}

bool PopulationView::busy() const {
  if ((playing_ && result_) || session_.busy() || (requested_ && requested_ != request_)) return true;
  const auto latest = session_.result();
  return latest && latest->request.problem == request_.problem && latest != result_;
}

int PopulationView::cycle() const {
  return result_ ? std::clamp(cycle_.value_or(INT32_MAX), 0, result_->request.cycles) : 0;
}

void PopulationView::pause_at(std::optional<int> cycle) {
  playing_ = false;
  cycle_ = cycle;
}

void PopulationView::pause_at_position(double position) {
  pause_at(std::isfinite(position) ? std::optional(static_cast<int>(position)) : std::nullopt);
}

void PopulationView::play() {
  if (!result_ || cycle() == result_->request.cycles) cycle_ = 0;
  playing_ = true;
  since_moved_.restart();
}

void PopulationView::suspend() {
  playing_ = false;
  if (session_.busy()) requested_.reset();
  session_.cancel();
}

void PopulationView::next_environment() {
  const std::size_t count = request_.problem->population_system->environments.size();
  request_.environment = request_.environment == none       ? 0
                         : request_.environment + 1 < count ? request_.environment + 1
                                                            : none;
}

void PopulationView::save_csv() {
  if (!result_) return;
  services_.exports.save(
      fmt::format("populations-{}.csv", file_name_from(std::filesystem::path(request_.problem->title).stem().string())),
      [result = result_] { return result->ensemble.to_csv(); });
}

std::string PopulationView::cycle_name() const {
  const Variable* const name = find_variable(request_.problem->variables, "$cycle");
  if (name != nullptr && name->text) return name->text->substr(0, 20);
  return result_ && result_->request.steps_per_cycle == 1 ? "step" : "cycle";
}

std::string PopulationView::place() const {
  const std::vector<std::string>& environments = result_->request.problem->population_system->environments;
  const std::uint32_t chosen = result_->request.environment;
  return environments.size() == 1 ? ""
         : chosen == none         ? fmt::format(" in all {} environments", environments.size())
                                  : " in environment " + environments[chosen];
}

void PopulationView::draw_plot(std::size_t series, bool with_axis_name, ui::Rect area) const {
  const population::Ensemble& ensemble = result_->ensemble;
  const ImU32 colour = ui::palette().series[series % ui::palette().series.size()];
  // No more points than a plot has pixels. The last one uncovered is always among them.
  const int cycles = result_->request.cycles, stride = cycles / 1000 + 1;
  std::vector<double> times, means, lows, highs;
  std::vector<std::vector<double>> runs(ensemble.kept_runs.size());
  double top = 1;
  for (int sample = 0; sample <= cycles; ++sample) {
    if (sample % stride != 0 && sample != cycle()) continue;
    const std::size_t at = ensemble.index(sample, series);
    const double mean = ensemble.moments.mean(at), sd = ensemble.moments.sd(at);
    top = std::max(top, mean + sd);
    if (sample > cycle()) continue;
    times.push_back(sample);
    means.push_back(mean);
    lows.push_back(std::max(mean - sd, 0.0));
    highs.push_back(mean + sd);
    for (std::size_t run = 0; run < runs.size(); ++run) runs[run].push_back(ensemble.kept_runs[run][at]);
  }

  const ui::Rect title = ui::cut_top(area, ui::px(26));
  const Term name = typeset_name(ensemble.names[series]);
  Paragraph({&name, 1}, ui::px(32), title.size().x).draw(title.min - ui::px(0, 8), colour);
  const std::string figure =
      fmt::format("{} ± {}", as_population(means.back()), as_population(highs.back() - means.back()));
  ui::draw_label(*ImGui::GetWindowDrawList(), figure, {title.max.x, title.centre().y}, {1, 0.5F},
                 ui::px(ui::large_text), ui::palette().text);
  if (area.size().y < ui::px(40)) return;
  const std::string id = fmt::format("Plot of population {}", series + 1), axis = cycle_name();
  ui::area(id.c_str(), area, [&] {
    ui::plot("plot", -1, [&] {
      const int points = static_cast<int>(times.size());
      ImPlot::SetupAxis(ImAxis_X1, with_axis_name ? axis.c_str() : nullptr);
      ImPlot::SetupAxisLimits(ImAxis_X1, 0, 1.02 * cycles, ImPlotCond_Always);
      ImPlot::SetupAxisLimits(ImAxis_Y1, 0, 1.12 * top, ImPlotCond_Always);
      ImPlot::SetNextFillStyle(ui::as_vec4(colour), 0.24F);
      ImPlot::PlotShaded("##spread", times.data(), lows.data(), highs.data(), points);
      for (const std::vector<double>& run : runs) {
        ui::next_line(ui::with_alpha(colour, 0.4F), 1.2F);
        ImPlot::PlotLine("##run", times.data(), run.data(), points);
      }
      ui::next_line(colour, 4);
      ImPlot::PlotLine("##mean", times.data(), means.data(), points);
      ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, ui::px(6), ui::as_vec4(ui::palette().text), 0);
      ImPlot::PlotScatter("##now", &times.back(), &means.back(), 1);
    });
    ui::name_widget(id);
  });
}

void PopulationView::draw_stage(ui::Rect area) {
  const ui::Palette& colours = ui::palette();
  const ui::Rect headline = ui::cut_top(area, ui::px(48));
  if (!failure_.empty()) {
    draw_headline("Problem", colours.danger, failure_, headline);
  } else if (!result_) {
    draw_headline(session_.busy() ? "Running…" : "Not run", colours.muted, "", headline);
  } else {
    const std::int64_t runs = result_->ensemble.moments.runs();
    draw_headline(fmt::format("{} {}", capitalised(cycle_name()), cycle()), colours.accent,
                  runs == 1 ? "one run" + place()
                            : fmt::format("mean ± standard deviation of {} runs{}, and a few single runs",
                                          with_commas(runs), place()),
                  headline);
  }
  if (!result_) return;
  const std::size_t count = result_->ensemble.names.size();
  if (count == 0) {
    return ui::draw_label(*ImGui::GetWindowDrawList(), "The model starts empty. Name the populations to plot.",
                          area.centre(), {0.5F, 0.5F}, ui::px(ui::body_text), colours.muted);
  }
  const std::size_t columns = count > 3 ? 2 : 1, rows = (count + columns - 1) / columns;
  const ImVec2 gap = ui::px(28, 10);
  // The lowest row also holds the axis's name.
  const float axis = ui::px(24);
  const ImVec2 pitch =
      (area.size() + gap - ImVec2(0, axis)) / ImVec2(static_cast<float>(columns), static_cast<float>(rows));
  if (pitch.x < ui::px(100)) return;
  // So that the plots' time axes line up, however long their counts are.
  if (!ImPlot::BeginAlignedPlots("populations")) return;
  for (std::size_t series = 0; series < count; ++series) {
    const std::size_t row = series / columns;
    const bool is_lowest = row + 1 == rows;
    const ImVec2 corner = area.min + pitch * ImVec2(static_cast<float>(series % columns), static_cast<float>(row));
    draw_plot(series, is_lowest, {corner, corner + pitch - gap + ImVec2(0, is_lowest ? axis : 0)});
  }
  ImPlot::EndAlignedPlots();
  ui::offer_chart("populations", {headline.min, area.max}, [&] { return result_->ensemble.to_csv(); });
}

void PopulationView::draw_side() {
  if (result_ && !result_->ensemble.warning.empty())
    ui::note(capitalised(result_->ensemble.warning), ui::palette().warning);
  if (services_.presenting) return;
  ui::heading("Populations to plot");
  if (ui::text_field("Populations", typed_populations_, "Up to six objects. X{1} sums every X{1,...}. Press Enter."))
    request_.populations = typed_populations_;
  const std::vector<std::string>& environments = request_.problem->population_system->environments;
  if (environments.size() < 2) return;
  const bool in_all = request_.environment >= environments.size();
  double position = in_all ? 0 : request_.environment + 1;
  if (ui::slider("Environment", position, 0, static_cast<double>(environments.size()),
                 in_all ? "all" : environments[request_.environment], "Count in one of them, or in all (M)"))
    request_.environment = position < 0.5 ? none : static_cast<std::uint32_t>(std::lround(position)) - 1;
}

void PopulationView::draw_controls() {
  const Session::Request& shown = result_ ? result_->request : request_;
  ui::heading("Runs");
  count_slider("Runs", request_.runs, request_.runs, 100'000, "More make the means surer (↑ ↓)");
  count_slider("Cycles", request_.cycles, request_.cycles != 0 ? request_.cycles : std::max(shown.cycles, 1), 1000,
               "How long each run is. A cycle is often a year.");
  count_slider("Steps in a cycle", request_.steps_per_cycle,
               request_.steps_per_cycle != 0 ? request_.steps_per_cycle : std::max(shown.steps_per_cycle, 1), 120,
               "The populations are counted once in so many steps");
  count_slider("DCBA rounds", request_.rounds, request_.rounds, 5,
               "Rounds in which competing rules share out their objects");
  ui::heading("Engine");
  Processor processor = shown.processor.value_or(Processor::Cpu);
  if (choose_processor(processor, "Each thread makes one run after another", "A thread for each run"))
    request_.processor = processor;
  choose_seed(request_.seed);
  if (!result_) return;
  ImGui::Spacing();
  const float width = ui::share_of_row(2);
  ui::figure(format_seconds(result_->seconds), "for these runs", width);
  ImGui::SameLine();
  ui::figure(with_commas(request_.problem->population_system->written_rules), "rules", width);
}

void PopulationView::draw_pace() {
  if (ui::button("Save CSV", "Each population's mean and standard deviation in every cycle (C)",
                 {ui::px(130), false, result_ ? "" : "No run has ended yet"}))
    save_csv();
  ImGui::SameLine();
  if (session_.busy() && since_asked_.seconds() > 0.5) {
    if (ui::button("Cancel", "Keep the runs that have ended (Space)")) session_.cancel();
    ImGui::SameLine();
    const std::int64_t done = result_ && result_->request.runs == request_.runs ? result_->ensemble.moments.runs() : 0;
    return ui::progress_bar(static_cast<double>(done) / static_cast<double>(request_.runs),
                            fmt::format("{} of {} runs", with_commas(done), with_commas(request_.runs)));
  }
  double position = cycle();
  if (ui::slider(capitalised(cycle_name()) + "##timeline", position, 0, result_ ? result_->request.cycles : 1,
                 std::to_string(cycle()), "Uncover the plots as far as this"))
    pause_at(static_cast<int>(std::lround(position)));
}

Transport PopulationView::transport() {
  const char* at_start = cycle() == 0 ? "This is the start" : "";
  const char* at_end = !result_ || cycle() == result_->request.cycles ? "All is uncovered" : "";
  const auto play_or_cancel = [this] {
    if (playing_) return pause_at(cycle());
    session_.busy() && since_asked_.seconds() > 0.5 ? session_.cancel() : play();
  };
  return {playing_,
          {[this] { pause_at(0); }, "Cover the plots, to let the class guess (R)", at_start},
          {[this] { pause_at(cycle() - 1); }, "One cycle back (←)", at_start},
          {play_or_cancel, "Uncover the plots on a clock, or cancel long runs (Space)"},
          {[this] { pause_at(cycle() + 1); }, "One cycle on (→)", at_end},
          {[this] { pause_at(std::nullopt); }, "Uncover all (End)", at_end}};
}

std::vector<Shortcut> PopulationView::shortcuts() {
  return {{ImGuiKey_UpArrow, "↑  ↓", "Ten times as many runs, or a tenth",
           [this] { request_.runs = std::min<std::int64_t>(request_.runs * 10, 100'000); }},
          {ImGuiKey_DownArrow, "", "", [this] { request_.runs = std::max<std::int64_t>(request_.runs / 10, 1); }},
          {ImGuiKey_S, "S", "Run again with the next seed", [this] { ++request_.seed; }},
          {ImGuiKey_M, "M", "Count in the next environment", [this] { next_environment(); }},
          {ImGuiKey_C, "C", "Save the plots' figures as CSV", [this] { save_csv(); }}};
}

std::string PopulationView::status() const {
  if (!result_) return session_.busy() ? "Running" : "Not run";
  const Session::Request& made = result_->request;
  return fmt::format("{} runs of {} steps  ·  seed {}  ·  DCBA on the {}",
                     with_commas(result_->ensemble.moments.runs()), with_commas(result_->ensemble.sampled_steps.back()),
                     made.seed, made.processor == Processor::Gpu ? "GPU" : "CPU");
}

}  // namespace rotor::app::psys
