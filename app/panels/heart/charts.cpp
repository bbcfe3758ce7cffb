#include "app/panels/heart/charts.hpp"

#include <fmt/format.h>

#include <set>

#include "app/ui/plots.hpp"
#include "app/ui/widgets.hpp"
#include "render/colour_map.hpp"
#include "support/units.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

// Its place in the heat map.
std::pair<int, int> column_and_row(const Setup& setup) {
  const ShapeOptions& shape = *find_kernel(setup.kernel).shape;
  return {setup.get(shape.across) / (shape.across.in_bytes ? bytes_of(setup.precision) : 1), setup.get(shape.down)};
}

void draw_roof(const char* name, double bandwidth, double flops, double from, double to, ImU32 colour) {
  const std::array<double, 3> xs{from, flops / bandwidth, to}, ys{from * bandwidth * 1e-9, flops * 1e-9, flops * 1e-9};
  ui::next_line(colour, 4);
  ImPlot::PlotLine(fmt::format("{}: {} GB/s", name, format_number(bandwidth * 1e-9)).c_str(), xs.data(), ys.data(), 3);
}

int plain_number(double value, char* text, int size, void* /*unused*/) {
  return std::snprintf(text, size, "%.10g", value);
}

// Powers of ten alone can leave an axis with one number on it.
void set_log_ticks(ImAxis axis, double low, double high) {
  std::vector<double> ticks;
  for (int power = -1; std::pow(10, power) <= high; ++power) {
    for (const int digit : {1, 2, 5}) {
      if (const double tick = digit * std::pow(10, power); tick >= low && tick <= high) ticks.push_back(tick);
    }
  }
  ImPlot::SetupAxisTicks(axis, ticks.data(), static_cast<int>(ticks.size()));
}

// The spread is of times. As a share of the rate, a sample that was held up for ever can only lose all of it.
double half_range(double spread) { return spread / (1 + spread) / 2; }

}  // namespace

ui::Rect take_the_rest() {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  ImGui::Dummy({std::max(room.x, 1.0F), std::max(room.y, 1.0F)});
  return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
}

std::string spread_text(double spread) {
  return fmt::format("±{:.{}f}%", 100 * half_range(spread), spread < 0.02 ? 1 : 0);
}

float draw_bar_with_spread(ui::Rect bar, ImU32 colour, double spread, float right_limit) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(bar.min, bar.max, colour, ui::px(6));
  const float reach = static_cast<float>(half_range(spread)) * bar.size().x, middle = bar.centre().y,
              cap = 0.2F * bar.size().y;
  const float from = std::max(bar.max.x - reach, bar.min.x), to = std::min(bar.max.x + reach, right_limit);
  list.AddLine({from, middle}, {to, middle}, ui::palette().text, ui::px(2));
  for (const float x : {from, to}) list.AddLine({x, middle - cap}, {x, middle + cap}, ui::palette().text, ui::px(2));
  return std::max(to, bar.max.x);
}

const BenchResult* fastest_of(const BenchmarkJob::Results& measured) {
  const auto fastest = std::ranges::min_element(measured.results, {}, &BenchResult::seconds_per_step);
  return fastest != measured.results.end() ? &*fastest : nullptr;
}

void draw_speedups(const BenchmarkJob::Results& measured) {
  const BenchResult& baseline = measured.results.front();
  const ui::Rect room = take_the_rest();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float row_height = std::min(room.size().y / static_cast<float>(measured.cases.size()), ui::px(150));
  const float left = room.min.x + ui::px(215), longest = room.max.x - left - ui::px(280),
              bar = std::min(0.33F * row_height, ui::px(36));
  float middle = room.min.y + row_height / 2;
  for (const BenchResult& result : measured.results) {
    const KernelInfo& kernel = result.kernel();
    const double speedup = baseline.seconds_per_step / result.seconds_per_step;
    const float length = std::max(
        longest * static_cast<float>(fastest_of(measured)->seconds_per_step / result.seconds_per_step), ui::px(3));
    const float end = draw_bar_with_spread({{left, middle - bar}, {left + length, middle + bar}},
                                           ui::palette().series[kernel.backend == &gpu_backend() ? 0 : 1],
                                           result.spread, left + longest + ui::px(50));
    const auto two_lines = [&](float x, const std::string& large, const std::string& small) {
      ui::draw_label(list, large, {x, middle + ui::px(8)}, {0, 1}, ui::px(ui::title_text), ui::palette().text);
      ui::draw_label(list, small, {x, middle + ui::px(8)}, {0, 0}, ui::px(ui::small_text + 1), ui::palette().muted, 0,
                     ui::Face::regular);
    };
    two_lines(room.min.x, kernel.name, kernel.title);
    two_lines(end + ui::px(14), fmt::format("{:.{}f}×", speedup, speedup < 100 ? 1 : 0),
              format_count(result.cells_per_second()) + " cells/s " + spread_text(result.spread));
    middle += row_height;
  }
}

void draw_shape_map(const BenchmarkJob::Results& measured) {
  std::set<int> columns, rows;
  for (const BenchCase& what : measured.cases) {
    columns.insert(column_and_row(what.setup).first);
    rows.insert(column_and_row(what.setup).second);
  }
  ui::note(fmt::format("G cell updates a second, by {}", find_kernel(measured.cases.front().setup.kernel).shape->axes));
  const ui::Rect room = take_the_rest();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 origin = room.min + ui::px(56, 42);
  const ImVec2 cell = (room.max - origin) / ImVec2(static_cast<float>(columns.size()), static_cast<float>(rows.size()));
  const auto centre_of = [&](int column, int row) {
    const auto place = [](const std::set<int>& all, int value) {
      return static_cast<float>(std::distance(all.begin(), all.find(value))) + 0.5F;
    };
    return origin + cell * ImVec2(place(columns, column), place(rows, row));
  };
  const float text_size = ui::px(ui::large_text);
  for (const int column : columns) {
    ui::draw_label(list, std::to_string(column), {centre_of(column, *rows.begin()).x, origin.y - ui::px(6)}, {0.5F, 1},
                   text_size, ui::palette().muted);
  }
  for (const int row : rows) {
    ui::draw_label(list, std::to_string(row), {origin.x - ui::px(12), centre_of(*columns.begin(), row).y}, {1, 0.5F},
                   text_size, ui::palette().muted);
  }

  const BenchResult& best = *fastest_of(measured);
  const double worst = std::ranges::max(measured.results, {}, &BenchResult::seconds_per_step).cells_per_second();
  for (const BenchResult& result : measured.results) {
    const auto share =
        static_cast<float>((result.cells_per_second() - worst) / std::max(best.cells_per_second() - worst, 1.0));
    const auto [red, green, blue] = render::colour_maps().front().at(0.12F + 0.8F * share);
    const auto [column, row] = column_and_row(result.what.setup);
    const ImVec2 centre = centre_of(column, row), half = cell / 2 - ui::px(3, 3);
    list.AddRectFilled(centre - half, centre + half, IM_COL32(red, green, blue, 255), ui::px(8));
    const ImU32 ink = share > 0.55F ? IM_COL32_BLACK : IM_COL32_WHITE;
    ui::draw_label(list, format_number(result.cells_per_second() * 1e-9), centre, {0.5F, 0.5F}, text_size, ink);
    ui::draw_label(list, (&result == &best ? "best, " : "") + spread_text(result.spread), centre + ui::px(0, 16),
                   {0.5F, 0}, ui::px(ui::small_text), ink, 0, ui::Face::regular);
    if (&result != &best) continue;
    list.AddRect(centre - half, centre + half, ui::palette().text, ui::px(8), 0, ui::px(4));
  }
}

void draw_roofline(const BenchmarkJob::Results& measured, const Backend& backend) {
  struct Dot {
    const char* name;
    double intensity, gigaflops, spread;
  };
  const Ceilings& roofs = measured.ceilings.at(&backend);
  std::vector<Dot> dots;
  double left = 0.3, right = 3 * roofs.flops / roofs.memory_bandwidth, bottom = left * roofs.memory_bandwidth * 1e-9;
  for (const BenchResult& result : measured.results) {
    const KernelInfo& kernel = result.kernel();
    if (kernel.backend != &backend) continue;
    const Dot& dot = dots.emplace_back(Dot{kernel.name.c_str(), flops_per_update / result.bytes_per_update,
                                           gigaflops(result.cells_per_second()), result.spread});
    right = std::max(right, 3 * dot.intensity);
    bottom = std::min(bottom, 0.5 * dot.gigaflops);
  }

  const double top = 2.2e-9 * roofs.flops;
  ImPlot::PushStyleVar(ImPlotStyleVar_MinorAlpha, 1.0F);  // ImPlot counts ticks that are given to it as minor
  ui::plot(
      "roofline", -1,
      [&] {
        ImPlot::SetupAxes("Flops for each byte really moved", "Gflop/s");
        for (const ImAxis axis : {ImAxis_X1, ImAxis_Y1}) {
          ImPlot::SetupAxisScale(axis, ImPlotScale_Log10);
          ImPlot::SetupAxisFormat(axis, plain_number);
        }
        ImPlot::SetupAxesLimits(left, right, bottom, top, ImPlotCond_Always);
        set_log_ticks(ImAxis_X1, left, right);
        set_log_ticks(ImAxis_Y1, bottom, top);
        ImPlot::SetupLegend(ImPlotLocation_SouthEast);
        if (roofs.bandwidth_at_grid_size > 1.2 * roofs.memory_bandwidth) {
          draw_roof("Cache, at this grid's size", roofs.bandwidth_at_grid_size, roofs.flops, left, right,
                    ui::palette().series[2]);
        }
        draw_roof("Memory", roofs.memory_bandwidth, roofs.flops, left, right, ui::palette().series[1]);
        ImDrawList& list = *ImPlot::GetPlotDrawList();
        ui::draw_label(list, fmt::format("Arithmetic: {} Gflop/s", format_number(roofs.flops * 1e-9)),
                       ImPlot::PlotToPixels(right, roofs.flops * 1e-9) - ui::px(12, 8), {1, 1},
                       ui::px(ui::body_text + 2), ui::palette().text);

        // Versions that land on one spot share a label.
        std::vector<std::pair<ImVec2, std::string>> labels;
        for (const Dot& dot : dots) {
          const ImVec2 at = ImPlot::PlotToPixels(dot.intensity, dot.gigaflops);
          const double reach = half_range(dot.spread) * dot.gigaflops;
          list.AddLine(ImPlot::PlotToPixels(dot.intensity, dot.gigaflops - reach),
                       ImPlot::PlotToPixels(dot.intensity, dot.gigaflops + reach), ui::palette().text, ui::px(3));
          list.AddCircleFilled(at, ui::px(12), ui::palette().card);
          list.AddCircleFilled(at, ui::px(10), ui::palette().accent);
          const auto near = std::ranges::find_if(labels, [&](const auto& label) {
            return std::abs(label.first.x - at.x) < ui::px(60) && std::abs(label.first.y - at.y) < ui::px(30);
          });
          if (near == labels.end()) {
            labels.emplace_back(at, dot.name);
          } else {
            near->second += fmt::format(", {}", dot.name);
          }
        }
        for (const auto& [at, names] : labels)
          ui::draw_label(list, names, at + ui::px(16, 4), {0, 0.3F}, ui::px(ui::large_text + 2), ui::palette().accent);
      },
      0, ui::body_text + 2);
  ImPlot::PopStyleVar();
}

}  // namespace rotor::app::heart
