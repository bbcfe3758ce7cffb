#include "app/panels/heart/measurements.hpp"

#include <fmt/format.h>

#include "app/panels/heart/charts.hpp"
#include "app/ui/widgets.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

// The chosen version if it has a shape to sweep, and otherwise the last one on its back end that has.
const KernelInfo& kernel_to_sweep(const KernelInfo& chosen) {
  const auto can_sweep = [](const KernelInfo& kernel) { return kernel.shape != nullptr && !kernel.is_emulated(); };
  const KernelInfo* found = &chosen;
  for (const KernelInfo& kernel : kernel_table()) {
    if (!can_sweep(chosen) && kernel.backend == chosen.backend && can_sweep(kernel)) found = &kernel;
  }
  return *found;
}

std::string conditions(const BenchmarkJob::Results& measured) {
  const BenchCase& what = measured.cases.back();
  const Backend &first = *find_kernel(measured.cases.front().setup.kernel).backend,
                &last = *find_kernel(what.setup.kernel).backend;
  return fmt::format("{0} × {0} cells in {1}{2}, on {3}{4}{5}", what.n, name_of(what.setup.precision),
                     what.scars ? " with scars" : "", first.hardware(),
                     &first != &last ? " and " + last.hardware() : "", measured.cancelled ? " (cancelled)" : "");
}

std::string title_of(Stage stage, const Heart& heart, const BenchmarkJob::Results& measured) {
  if (stage == Stage::roofline) return "Roofline";
  if (stage == Stage::speedups)
    return "Speed-up over " + (measured.results.empty() ? "serial" : measured.results.front().what.setup.kernel);
  return "Block shapes for " +
         (measured.cases.empty() ? kernel_to_sweep(heart.main().kernel()).name : measured.cases.front().setup.kernel);
}

std::string chart_name(Stage stage) {
  return stage == Stage::shapes ? "block-sweep" : stage == Stage::roofline ? "roofline" : "speed-ups";
}

}  // namespace

bool Measurements::running() const {
  return (versions_ && !versions_->finished()) || (shapes_ && !shapes_->finished());
}

void Measurements::start(const Heart& heart) {
  if (running()) return;
  Setup setup = heart.main().setup;
  const Scenario& scenario = heart.main().scenario();
  if (heart.view.stage != Stage::shapes) {
    versions_ = std::make_unique<BenchmarkJob>(all_versions(setup, scenario.n, !scenario.scars.empty()), true);
    versions_added_ = false;
    return;
  }
  setup.kernel = kernel_to_sweep(heart.main().kernel()).name;
  shapes_ = std::make_unique<BenchmarkJob>(all_shapes(setup, scenario.n, !scenario.scars.empty()), false);
  sweep_applied_ = false;
}

void Measurements::update(Heart& heart, CardsView& cards) {
  if (versions_ && versions_->finished() && !std::exchange(versions_added_, true)) {
    std::vector<BenchRow> rows;
    std::ranges::transform(versions_->results().results, std::back_inserter(rows), row_of);
    cards.add("measured here", rows);
  }
  if (!shapes_ || !shapes_->finished() || std::exchange(sweep_applied_, true)) return;
  const BenchmarkJob::Results measured = shapes_->results();
  const BenchResult* const best = fastest_of(measured);
  if (measured.cancelled || best == nullptr) return;
  heart.client.change_setup([found = best->what.setup](Setup& setup) {
    const ShapeOptions& shape = *find_kernel(found.kernel).shape;
    setup = setup.with(shape.across, found.get(shape.across)).with(shape.down, found.get(shape.down));
  });
  heart.services.notices.info(fmt::format("{} now uses the best shape", best->what.setup.kernel));
}

void Measurements::draw(Heart& heart, ui::Rect where) {
  const Stage stage = heart.view.stage;
  BenchmarkJob* const job = (stage == Stage::shapes ? shapes_ : versions_).get();
  const BenchmarkJob::Results measured = job != nullptr ? job->results() : BenchmarkJob::Results{};
  const bool with_buttons = !heart.services.presenting || (job != nullptr && !job->finished());
  const ui::Rect buttons = with_buttons ? ui::cut_top(where, ImGui::GetFrameHeight()) : ui::Rect{};
  ui::area("measure", buttons, [&] { draw_buttons(heart, job, measured); });
  ui::card("chart", where, [&] {
    ui::title(title_of(stage, heart, measured));
    if (job == nullptr) {
      return ui::text(
          "Press Measure, or Enter. It takes a few seconds, at the grid size and precision that are chosen, and the "
          "simulation waits meanwhile.",
          ui::palette().muted);
    }
    ui::text(conditions(measured), ui::palette().muted);
    if (!measured.failure.empty()) ui::note(measured.failure, ui::palette().warning);
    if (measured.results.empty()) return;
    draw_chart(stage, measured);
    ui::offer_chart(chart_name(stage), ui::window_contents(), [&] { return benchmark_csv(measured.results); });
  });
}

void Measurements::draw_buttons(Heart& heart, BenchmarkJob* job, const BenchmarkJob::Results& measured) {
  const float width = ui::px(150);
  if (job != nullptr && !job->finished()) {
    if (ui::button("Cancel", "Keep what has been measured so far", {width})) job->cancel();
    ImGui::SameLine();
    return ui::progress_bar(job->progress().fraction, job->progress().text);
  }
  const std::string nothing_yet = measured.results.empty() ? "Measure first" : "";
  const std::string name = chart_name(heart.view.stage);
  if (ui::button("Save CSV", "The figures behind the chart. The file opens on any computer, under Cards.",
                 {width, false, nothing_yet})) {
    heart.services.exports.save(name + ".csv", [results = measured.results] { return benchmark_csv(results); });
  }
  ImGui::SameLine();
  if (ui::button("Save chart", "As PNG and SVG, with its figures (Ctrl+E)", {width, false, nothing_yet}))
    heart.services.charts.save(name);
  ImGui::SameLine();
  if (ui::button("Measure", "Enter", {width, true, running() ? "Another measurement is running" : ""})) start(heart);
  if (heart.view.stage != Stage::roofline || measured.ceilings.size() < 2) return;
  for (const Backend* backend : {&host_backend(), &gpu_backend()}) {
    ImGui::SameLine(0, backend == &host_backend() ? ui::px(40) : -1);
    if (ui::button(backend->traits.name, backend->hardware(), {ui::px(90), backend == roofline_backend_}))
      roofline_backend_ = backend;
  }
}

void Measurements::draw_chart(Stage stage, const BenchmarkJob::Results& measured) {
  if (stage == Stage::speedups) draw_speedups(measured);
  if (stage == Stage::shapes) draw_shape_map(measured);
  if (stage == Stage::roofline && measured.ceilings.contains(roofline_backend_))
    draw_roofline(measured, *roofline_backend_);
}

}  // namespace rotor::app::heart
