#pragma once

#include <optional>

#include "app/panels/heart/heart.hpp"
#include "sim/cardiac/measure/bench_file.hpp"

namespace rotor::app::heart {

// Benchmarks of several cards and processors side by side: the built-in one, opened files, and this computer's.
class CardsView {
 public:
  struct Series {
    std::string hardware;
    std::string origin;  // "recorded", "measured here", or a file's name
    std::vector<cardiac::BenchRow> rows;
  };

  CardsView();

  // They replace those of the same origin, and the chart turns to their grid.
  void add(const std::string& origin, const std::vector<cardiac::BenchRow>& rows);
  const std::vector<Series>& series() const { return series_; }
  // The row that has a bar: of several block shapes or thread counts, the fastest. Null if there is none.
  const cardiac::BenchRow* best(const Series& series, const std::string& kernel) const;
  std::vector<Shortcut> shortcuts();
  void draw(Heart& heart, ui::Rect where);

 private:
  struct Grid {
    bool scars;
    cardiac::Precision precision;
    int n;
    auto operator<=>(const Grid&) const = default;
  };

  static Grid grid_of(const cardiac::BenchRow& row) { return {row.scars, row.precision, row.n}; }
  std::vector<Grid> grids() const;
  void move_grid(int by);
  // The chart's grid if the series has it, or else its nearest in size, which the legend then names.
  Grid grid_shown(const Series& series) const;
  void draw_buttons(Heart& heart);
  void draw_legend() const;
  void draw_bars() const;
  std::string csv() const;

  std::vector<Series> series_;
  Grid grid_{};
};

}  // namespace rotor::app::heart
