#include "sim/check/report/html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/embedded.hpp"
#include "support/units.hpp"

namespace rotor::check::html {
namespace {

std::string label(double x, double y, std::string_view words, std::string_view anchor = "start") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor, escaped(words));
}

std::string figure(std::string_view title, double width, double height, std::string_view drawing) {
  return element(
      "figure",
      text("figcaption", title) +
          fmt::format(
              R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{0}" viewBox="0 0 {0} {1}">{2}</svg>)",
              width, height, drawing));
}

const char* class_of(bool highlighted) { return highlighted ? "own" : "other"; }

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    const bool special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    safe += special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return safe;
}

std::string element(std::string_view tag, std::string_view markup, std::string_view style_class) {
  return fmt::format("<{0}{1}>{2}</{0}>\n", tag, style_class.empty() ? "" : fmt::format(R"( class="{}")", style_class),
                     markup);
}

std::string page(std::string_view title, std::string_view markup) {
  return R"(<!DOCTYPE html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">)" +
         text("title", title) + element("style", embedded("assets/check/report.css")) + element("body", markup) +
         "</html>\n";
}

std::string table(const std::vector<Row>& rows) {
  std::string markup;
  for (const Row& row : rows) {
    std::string cells;
    for (const std::string& cell : row) cells += text(&row == rows.data() ? "th" : "td", cell);
    markup += element("tr", cells);
  }
  return element("table", markup);
}

std::string bar_chart(std::string_view title, const std::vector<Bar>& bars, double longest) {
  constexpr double names = 170, labels = 100, pitch = 28;
  constexpr std::size_t max_letters = 20;
  const double highest = bars.empty() ? 1 : std::ranges::max(bars, {}, &Bar::value).value;
  std::string drawing;
  double top = 0;
  for (const Bar& bar : bars) {
    const double length = highest > 0 ? std::max(longest * bar.value / highest, 1.0) : 1;
    drawing += label(names - 8, top + 16,
                     bar.name.size() > max_letters ? bar.name.substr(0, max_letters - 1) + "…" : bar.name, "end") +
               fmt::format(R"(<rect class="{}" x="{}" y="{}" width="{:.1f}" height="22" rx="3"/>)",
                           class_of(bar.highlighted), names, top, length) +
               label(names + length + 6, top + 16, bar.label);
    top += pitch;
  }
  return figure(title, names + longest + labels, top, drawing);
}

std::string heat_map(std::string_view title, const Row& columns, const Row& rows,
                     const std::vector<std::vector<Tile>>& tiles) {
  constexpr double left = 50, top = 26, width = 80, height = 32;
  std::string drawing;
  for (std::size_t x = 0; x < columns.size(); ++x) drawing += label(left + (x + 0.5) * width, 16, columns[x], "middle");
  for (std::size_t y = 0; y < rows.size(); ++y) {
    drawing += label(left - 8, top + y * height + 21, rows[y], "end");
    for (std::size_t x = 0; x < columns.size(); ++x) {
      const Tile& tile = tiles[y][x];
      drawing += fmt::format(R"(<rect class="{}" fill-opacity="{:.2f}" x="{}" y="{}" width="{}" height="{}" rx="3"/>)",
                             class_of(!tile.label.empty()), 0.1 + 0.8 * tile.merit, left + x * width, top + y * height,
                             width - 2, height - 2) +
                 label(left + (x + 0.5) * width, top + y * height + 21, tile.label, "middle");
    }
  }
  return figure(title, left + columns.size() * width + 30, top + rows.size() * height, drawing);
}

std::string roofline(double gigabytes_per_second, double gigaflops, std::vector<Mark> marks) {
  constexpr double left = 70, right = 760, top = 20, bottom = 400, line_height = 17;
  std::ranges::sort(marks, std::greater(), &Mark::gigaflops);
  const double ridge = gigaflops / gigabytes_per_second;
  double least_x = ridge / 10, most_x = 4 * ridge, least_y = gigaflops / 10;
  for (const Mark& mark : marks) {
    least_x = std::min(least_x, mark.flops_per_byte / 2);
    most_x = std::max(most_x, 4 * mark.flops_per_byte);
    least_y = std::min({least_y, mark.gigaflops / 2, least_x * gigabytes_per_second});
  }
  const auto x_of = [&](double value) {
    return std::lerp(left, right, std::log(value / least_x) / std::log(most_x / least_x));
  };
  const auto y_of = [&](double value) {
    return std::lerp(bottom, top, std::log(value / least_y) / std::log(1.5 * gigaflops / least_y));
  };
  const auto line = [](const char* style, double x1, double y1, double x2, double y2) {
    return fmt::format(R"(<path class="{}" d="M{:.1f} {:.1f}L{:.1f} {:.1f}"/>)", style, x1, y1, x2, y2);
  };

  std::string drawing = label((left + right) / 2, bottom + 44, "flops a byte", "middle") + label(0, 12, "Gflop/s");
  for (int power = -2; power < 7; ++power) {
    for (const int digit : {1, 2, 5}) {
      const double tick = digit * std::pow(10, power);
      if (tick >= least_x && tick <= most_x)
        drawing += line("grid", x_of(tick), top, x_of(tick), bottom) +
                   label(x_of(tick), bottom + 20, fmt::format("{:g}", tick), "middle");
      if (tick >= least_y && tick <= 1.3 * gigaflops)
        drawing += line("grid", left, y_of(tick), right, y_of(tick)) +
                   label(left - 8, y_of(tick) + 5, fmt::format("{:g}", tick), "end");
    }
  }
  drawing += line("roof", left, y_of(least_x * gigabytes_per_second), x_of(ridge), y_of(gigaflops)) +
             line("roof", x_of(ridge), y_of(gigaflops), right, y_of(gigaflops));
  // Versions crowd under the same point of the roof, so their names go down a list beside them.
  double lowest_label = 0;
  for (const Mark& mark : marks) {
    const double x = x_of(mark.flops_per_byte), y = y_of(mark.gigaflops);
    lowest_label = std::max(y + 5, lowest_label + line_height);
    drawing += line("leader", x, y, x + 56, lowest_label - 5) + label(x + 60, lowest_label, mark.name) +
               fmt::format(R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="6"/>)", class_of(mark.highlighted), x, y);
  }
  return figure(fmt::format("Under roofs of {} GB/s and {} Gflop/s, both measured", format_number(gigabytes_per_second),
                            format_number(gigaflops)),
                right + 20, std::max(bottom + 54, lowest_label + 10), drawing);
}

}  // namespace rotor::check::html
