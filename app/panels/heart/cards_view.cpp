#include "app/panels/heart/cards_view.hpp"

#include <cmath>
#include <set>

#include "app/panels/heart/charts.hpp"
#include "app/panels/heart/paging_keys.hpp"
#include "app/ui/charts.hpp"
#include "app/ui/widgets.hpp"
#include "support/csv.hpp"
#include "support/units.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

constexpr std::size_t max_kernels = 12;

}  // namespace

CardsView::CardsView() {
  add("recorded", recorded_benchmarks());
  grid_ = {false, Precision::f32, 2048};
}

void CardsView::add(const std::string& origin, const std::vector<BenchRow>& rows) {
  std::erase_if(series_, [&](const Series& series) { return series.origin == origin; });
  for (const BenchRow& row : rows) {
    const auto found = std::ranges::find_if(
        series_, [&](const Series& series) { return series.origin == origin && series.hardware == row.hardware; });
    (found != series_.end() ? *found : series_.emplace_back(Series{row.hardware, origin})).rows.push_back(row);
    if (series_.size() > ui::palette().series.size()) series_.erase(series_.begin());
  }
  if (!rows.empty() && std::ranges::count(rows, grid_, grid_of) == 0) grid_ = grid_of(rows.back());
}

std::vector<CardsView::Grid> CardsView::grids() const {
  std::set<Grid> all;
  for (const Series& series : series_) std::ranges::transform(series.rows, std::inserter(all, all.end()), grid_of);
  return {all.begin(), all.end()};
}

void CardsView::move_grid(int by) {
  const std::vector<Grid> all = grids();
  grid_ =
      all[std::clamp<std::ptrdiff_t>(std::ranges::lower_bound(all, grid_) - all.begin() + by, 0, std::ssize(all) - 1)];
}

std::vector<Shortcut> CardsView::shortcuts() {
  return paging_keys("←  →", "Previous, next grid; also Page Up and Down", [this](int by) { move_grid(by); });
}

CardsView::Grid CardsView::grid_shown(const Series& series) const {
  const auto distance = [&](const BenchRow& row) {
    const bool comparable = row.scars == grid_.scars && row.precision == grid_.precision;
    return comparable ? std::abs(std::log(static_cast<double>(row.n) / grid_.n)) : HUGE_VAL;
  };
  return {grid_.scars, grid_.precision, std::ranges::min_element(series.rows, {}, distance)->n};
}

const BenchRow* CardsView::best(const Series& series, const std::string& kernel) const {
  const Grid grid = grid_shown(series);
  const BenchRow* found = nullptr;
  for (const BenchRow& row : series.rows) {
    if (row.kernel == kernel && grid_of(row) == grid &&
        (found == nullptr || row.cells_per_second > found->cells_per_second))
      found = &row;
  }
  return found;
}

void CardsView::draw(Heart& heart, ui::Rect where) {
  if (!heart.services.presenting)
    ui::area("cards", ui::cut_top(where, ImGui::GetFrameHeight()), [&] { draw_buttons(heart); });
  ui::card("chart", where, [&] {
    ui::title(fmt::format("Cell updates a second, {0} × {0} cells in {1}{2}", grid_.n, name_of(grid_.precision),
                          grid_.scars ? " with scars" : ""));
    draw_legend();
    draw_bars();
    ui::offer_chart("cards", ui::window_contents(), [this] { return csv(); });
  });
}

std::string CardsView::csv() const {
  std::string lines =
      csv_line("hardware", "origin", "kernel", "variant", "precision", "n", "scars", "cells_per_second", "spread");
  for (const Series& series : series_) {
    for (const BenchRow& row : series.rows) {
      if (&row != best(series, row.kernel)) continue;
      lines += csv_line(row.hardware, series.origin, row.kernel, row.variant, name_of(row.precision), row.n,
                        row.scars ? "true" : "false", row.cells_per_second, row.spread);
    }
  }
  return lines;
}

void CardsView::draw_buttons(Heart& heart) {
  const std::vector<Grid> all = grids();
  const float width = std::min(ui::px(190), ui::share_of_row(3));
  if (ui::button("Previous grid", "←", {width, false, grid_ <= all.front() ? "This is the first" : ""})) move_grid(-1);
  ImGui::SameLine();
  if (ui::button("Next grid", "→", {width, false, grid_ >= all.back() ? "This is the last" : ""})) move_grid(1);
  ImGui::SameLine();
  if (ui::button("Add a file", "The JSON or CSV of rotor bench, or of Save CSV. Speed-ups adds this computer.",
                 {width}))
    heart.services.wants_open_dialog = true;
}

void CardsView::draw_legend() const {
  const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x, size = ImGui::GetFontSize();
  for (std::size_t i = 0; i < series_.size(); ++i) {
    const Grid grid = grid_shown(series_[i]);
    const bool here = std::ranges::count(series_[i].rows, grid, grid_of) != 0;
    const std::string remark = !here ? ", no such run" : grid == grid_ ? "" : fmt::format(", on {0} × {0}", grid.n);
    const std::string words = ui::fitted(fmt::format("{} ({}{})", series_[i].hardware, series_[i].origin, remark), size,
                                         ImGui::GetContentRegionAvail().x - 2 * size);
    const float width = ui::text_width(words, size) + 2 * size;
    if (i > 0 && ImGui::GetItemRectMax().x + width + size < right) ImGui::SameLine();
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(at + ImVec2(0, 0.1F * size), at + ImVec2(0.8F * size, 0.9F * size), ui::palette().series[i],
                       ui::px(4));
    ui::draw_label(list, words, at + ImVec2(1.1F * size, 0), {0, 0}, size,
                   here ? ui::palette().text : ui::palette().muted, 0, ui::Face::regular);
    ImGui::Dummy({width, size});
  }
}

void CardsView::draw_bars() const {
  // In the table's order, and then any that this Rotor does not know.
  std::vector<std::string> kernels;
  float bars = 0;
  double longest = 0;
  const auto list_kernel = [&](const std::string& name) {
    if (kernels.size() == max_kernels || std::ranges::count(kernels, name) != 0) return;
    const float before = bars;
    for (const Series& series : series_) {
      const BenchRow* const row = best(series, name);
      if (row == nullptr) continue;
      ++bars;
      longest = std::max(longest, row->cells_per_second);
    }
    if (bars > before) kernels.push_back(name);
  };
  for (const KernelInfo& kernel : kernel_table()) list_kernel(kernel.name);
  for (const Series& series : series_) {
    const Grid grid = grid_shown(series);
    for (const BenchRow& row : series.rows) {
      if (grid_of(row) == grid) list_kernel(row.kernel);
    }
  }

  const ui::Rect room = take_the_rest();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  constexpr float gap = 0.4F;  // between kernels, in bars
  const float pitch = std::min(room.size().y / (bars + gap * static_cast<float>(kernels.size())), ui::px(90));
  const float size = std::min(0.8F * pitch, ui::px(ui::large_text)), left = room.min.x + ui::px(120),
              full = room.max.x - left - 10 * size;
  float top = room.min.y + gap * pitch;
  for (const std::string& kernel : kernels) {
    const float first = top;
    for (std::size_t i = 0; i < series_.size(); ++i) {
      const BenchRow* const row = best(series_[i], kernel);
      if (row == nullptr) continue;
      const float length = std::max(full * static_cast<float>(row->cells_per_second / longest), ui::px(3));
      const float end = draw_bar_with_spread({{left, top + 0.06F * pitch}, {left + length, top + 0.94F * pitch}},
                                             ui::palette().series[i], row->spread, left + full + size);
      const std::string rate = format_count(row->cells_per_second);
      const ImVec2 at{end + 0.4F * size, top + pitch / 2};
      ui::draw_label(list, rate, at, {0, 0.5F}, size, ui::palette().text);
      ui::draw_label(list, spread_text(row->spread) + "  " + row->variant,
                     at + ImVec2(ui::text_width(rate + " ", size, ui::Face::bold), 0), {0, 0.45F}, 0.75F * size,
                     ui::palette().muted, 0, ui::Face::regular);
      top += pitch;
    }
    const float name_size = std::min(top - first + gap * pitch, ui::px(ui::title_text));
    ui::draw_label(list, ui::fitted(kernel, name_size, ui::px(112), ui::Face::bold), {room.min.x, (first + top) / 2},
                   {0, 0.5F}, name_size, ui::palette().text);
    top += gap * pitch;
  }
}

}  // namespace rotor::app::heart
