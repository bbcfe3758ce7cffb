#pragma once

#include <string>
#include <string_view>
#include <vector>

// The parts of a page. Every string that they are given is text, and is escaped.
namespace rotor::check::html {

std::string escaped(std::string_view text);
// `markup` alone is not escaped.
std::string element(std::string_view tag, std::string_view markup, std::string_view style_class = {});
inline std::string text(std::string_view tag, std::string_view words, std::string_view style_class = {}) {
  return element(tag, escaped(words), style_class);
}
std::string page(std::string_view title, std::string_view markup);

using Row = std::vector<std::string>;
// The first row is the heading.
std::string table(const std::vector<Row>& rows);

struct Bar {
  std::string name;
  double value;
  std::string label;
  bool highlighted;
};
// Two fit side by side, unless their bars are made longer.
std::string bar_chart(std::string_view title, const std::vector<Bar>& bars, double longest = 210);

struct Tile {
  std::string label;  // empty for a gap
  double merit = 0;   // from 0 to 1
};
std::string heat_map(std::string_view title, const Row& columns, const Row& rows,
                     const std::vector<std::vector<Tile>>& tiles);

struct Mark {
  std::string name;
  double flops_per_byte;
  double gigaflops;
  bool highlighted;
};
std::string roofline(double gigabytes_per_second, double gigaflops, std::vector<Mark> marks);

}  // namespace rotor::check::html
