#include <algorithm>

#include "sim/cardiac/measure/benchmark.hpp"
#include "sim/check/report/html.hpp"
#include "sim/check/report/study.hpp"
#include "sim/check/report/summaries.hpp"
#include "support/units.hpp"

namespace rotor::check {
namespace {
using html::element;
using html::text;

std::string verdicts(const FileResults& file) {
  std::string markup = text("h2", "Is it right?");
  for (const Result& result : file.results) {
    markup += element("h3", text("span", name_of(result.verdict()), result.right() ? "right" : "faulty") +
                                html::escaped(listed(result.entry)));
    std::string items;
    for (const Finding& finding : result.findings) {
      const std::string_view line = quoted_line(result, finding);
      items += element("li", text("b", heading_of(finding)) + html::escaped(finding.message) +
                                 (line.empty() ? "" : text("pre", line)));
    }
    for (const std::string& assumption : result.version ? result.version->assumptions : std::vector<std::string>())
      items += text("li", assumption, "muted");
    markup += element("ul", items);
  }
  for (const auto& [name, reason] : file.skipped)
    markup += text("p", fmt::format("Not checked: {}, since {}.", name, reason), "muted");
  return markup;
}

std::string speeds(const Study& study) {
  std::string markup =
      text("h2", "How fast is it?") +
      text("p", fmt::format(
                    "On {}, against serial on one thread of {}. Each rate is the median of five samples on a turning "
                    "spiral, with "
                    "no transfers, and the time for t = 100 follows from it. Only versions that are right are timed.",
                    study.card, study.processor));
  for (std::size_t i = 0; i < Study::sizes.size(); ++i) {
    const int n = Study::sizes[i];
    const double updates = std::ceil(100 / cardiac::Scheme({}, 1.0 / n).dt) * n * n, serial = study.rows[0].rates[i];
    std::vector<html::Row> rows{
        {"Version", "Block", "Cell updates a second", "Gflop/s", "t = 100 takes", "Times serial"}};
    std::vector<html::Bar> bars;
    for (const Study::Row& row : study.rows) {
      const double rate = row.rates[i];
      if (rate == 0) continue;
      rows.push_back({row.name, row.block, format_count(rate), format_number(cardiac::gigaflops(rate)),
                      format_seconds(updates / rate), serial > 0 ? format_number(rate / serial) : ""});
      bars.push_back({row.name, rate, format_count(rate), row.is_users});
    }
    markup +=
        text("h3", fmt::format("n = {}", n)) + html::bar_chart("Cell updates a second", bars, 700) + html::table(rows);
  }
  return markup;
}

std::string shape_map(const Study::Row& row, bool timed) {
  const auto merit_of = [&](const Study::Shape& shape) { return timed ? shape.rate : 1 / shape.sectors; };
  const double best = merit_of(std::ranges::max(row.shapes, {}, merit_of));
  html::Row columns, rows;
  for (const int width : Study::widths) columns.push_back(std::to_string(width));
  std::vector<std::vector<html::Tile>> tiles;
  for (const int height : Study::heights) {
    rows.push_back(std::to_string(height));
    tiles.emplace_back();
    for (const int width : Study::widths) {
      const auto shape = std::ranges::find(row.shapes, BlockShape{width, height}, &Study::Shape::block);
      const bool known = shape != row.shapes.end() && merit_of(*shape) > 0;
      tiles.back().push_back(known ? html::Tile{timed ? format_count(shape->rate) : format_number(shape->sectors),
                                                std::pow(merit_of(*shape) / best, 3)}
                                   : html::Tile{});
    }
  }
  return html::heat_map(row.name, columns, rows, tiles);
}

std::string shapes(const Study& study) {
  const bool timed = !study.card.empty();
  std::string maps;
  for (const Study::Row& row : study.rows) maps += row.shapes.empty() ? "" : shape_map(row, timed);
  if (maps.empty()) return "";
  return text("h2", "Block shapes") +
         text("p", fmt::format(
                       "{}, by the block's width (across) and height (down). A gap is a shape that it does not allow.",
                       timed ? fmt::format("Cell updates a second at n = {}", Study::swept_size)
                             : "Sectors of 32 bytes for a cell and step, of which fewer is better")) +
         maps;
}

std::string roofline(const Study& study) {
  std::vector<html::Mark> marks;
  for (const Study::Row& row : std::span(study.rows).subspan(1)) {
    if (row.rates.back() > 0)
      marks.push_back({row.name, cardiac::flops_per_update / row.bytes_per_update, cardiac::gigaflops(row.rates.back()),
                       row.is_users});
  }
  return text("h2", "Roofline") +
         text("p",
              fmt::format(
                  "At n = {}, counting {} flops for a cell, and the bytes of each array that a launch loads or stores.",
                  Study::sizes.back(), cardiac::flops_per_update)) +
         html::roofline(study.ceilings->memory_bandwidth * 1e-9, study.ceilings->flops * 1e-9, marks);
}

std::string counts(const Study& study) {
  std::vector<html::Row> rows{{"Version", "Block", "Launches", "Loads", "Stores", "Sectors", "Shared accesses",
                               "Bank conflicts", "Instructions"}};
  std::vector<html::Bar> sectors, instructions;
  for (const Study::Row& row : study.rows) {
    if (!row.counts) continue;
    const emulator::Counts& total = row.counts->total;
    const auto shown = [&](std::int64_t count) { return fmt::format("{:.2f}", row.counts->per_update(count)); };
    const std::int64_t moved = total.global_loads.sectors + total.global_stores.sectors,
                       executed = total.instructions * emulator::warp_size;
    rows.push_back({row.name, row.block, std::to_string(total.launches), shown(total.global_loads.values),
                    shown(total.global_stores.values), shown(moved),
                    shown(total.shared_loads.values + total.shared_stores.values),
                    shown(total.shared_loads.bank_conflicts + total.shared_stores.bank_conflicts), shown(executed)});
    sectors.push_back({row.name, static_cast<double>(moved), shown(moved), row.is_users});
    instructions.push_back({row.name, static_cast<double>(executed), shown(executed), row.is_users});
  }
  return text("h2", "What a cell costs in a step") +
         text("p", fmt::format("Counted by the emulator at n = {} in {}. Loads, stores and sectors of 32 bytes are of "
                               "global memory, whether or not a cache "
                               "holds them. Instructions are those of PTX, for all 32 lanes of a warp.",
                               Study::counted_size, name_of(study.rows[0].precision))) +
         html::bar_chart("Sectors", sectors) + html::bar_chart("Instructions", instructions) + html::table(rows);
}

}  // namespace

std::string page_of(const Study& study) {
  const std::string title = "A study of " + study.file.path.filename().string();
  std::string markup = text("h1", title);
  if (study.card.empty())
    markup += text("p",
                   "Nothing was timed, since this was made without a GPU. On one, the same command adds the speeds and "
                   "the roofline.");
  markup += verdicts(study.file);
  if (!study.card.empty() && !study.rows.empty()) markup += speeds(study);
  markup += shapes(study);
  if (study.ceilings) markup += roofline(study);
  if (!study.rows.empty()) markup += counts(study);
  if (!study.omissions.empty()) markup += text("h2", "Left out");
  for (const std::string& omission : study.omissions) markup += text("p", omission, "muted");
  return html::page(title, markup);
}

}  // namespace rotor::check
