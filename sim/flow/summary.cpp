#include "sim/flow/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/flow/analysis.hpp"
#include "support/units.hpp"

namespace rotor::flow {
namespace {

constexpr std::size_t max_named = 3;

// "A", "A and B", "A, B and C", or "7 things".
std::string listed(std::vector<std::string> names, std::string_view things) {
  if (names.size() > max_named) return fmt::format("{} {}", names.size(), things);
  std::ranges::sort(names);
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i)
    text += (i == 0 ? "" : i + 1 == names.size() ? " and " : ", ") + names[i];
  return text;
}

// "A and B to Host, 8.39 MB"
std::string copied(const Trace& trace, const Step& step) {
  std::vector<std::string> names;
  std::size_t bytes = 0;
  for (const Copy& copy : step.copies) {
    names.push_back(trace.data[copy.data].name);
    bytes += trace.data[copy.data].bytes;
  }
  return fmt::format("{} to {} ({})", listed(names, "pieces"), trace.memories[step.copies.front().to],
                     format_bytes(bytes));
}

std::string explain_wait(const Trace& trace, int index) {
  const Step& step = trace.steps[index];
  if (!step.copies.empty()) return fmt::format("Waits for every task, and copies {}.", copied(trace, step));
  if (!step.accesses.empty()) return "Waits for every task. The results are in place already.";
  std::vector<std::string> stale;
  int home = host_memory;
  for (const DataState& state : states_after(trace, index + 1)) {
    const Datum& datum = trace.data[state.data];
    if (std::ranges::count(state.valid, datum.home) != 0) continue;
    stale.push_back(datum.name);
    home = datum.home;
  }
  if (stale.empty()) return "Waits for every task, and copies nothing.";
  return fmt::format("Waits for every task, and copies nothing: {} {} stale on the {}.", listed(stale, "pieces"),
                     stale.size() == 1 ? "stays" : "stay", trace.memories[home]);
}

}  // namespace

std::string explain(const Trace& trace, int index) {
  const Step& step = trace.steps[index];
  if (step.is_wait()) return explain_wait(trace, index);
  std::vector<std::string> earlier;
  earlier.reserve(step.after.size());
  for (const int before : step.after) earlier.push_back(trace.steps[before].name);
  return fmt::format("Waits for {}. {}", earlier.empty() ? "no task" : listed(earlier, "tasks"),
                     step.copies.empty() ? "No copy: what it reads is valid there."
                                         : fmt::format("The runtime copies {}.", copied(trace, step)));
}

std::vector<SummaryRow> summary_of(const Trace& trace) {
  // A file may lack any figure.
  const auto has = [&](auto... names) { return (trace.figures.contains(names) && ...); };
  const auto figure = [&](const char* name) { return trace.figures.at(name); };
  const auto bytes = [](std::size_t count) { return count == 0 ? "none" : format_bytes(count); };
  const Traffic traffic = traffic_of(trace);
  const auto tasks = std::ranges::count(trace.steps, false, &Step::is_wait);

  std::vector<SummaryRow> findings{
      {"Tasks", fmt::format("{} in {}", tasks, format_seconds(duration_of(trace)))},
      {"Copies",
       traffic.copies == 0 ? "none" : fmt::format("{}, of {}", traffic.copies, format_bytes(traffic.copied()))}};
  if (trace.program == "heart") {
    findings.push_back({"Halos read", bytes(traffic.crossed)});
    findings.push_back({"Halos copied", bytes(traffic.passed_on)});
    if (traffic.loaded > 0) findings.push_back({"Loaded and flushed", bytes(traffic.loaded + traffic.flushed)});
  }
  if (has("cells_per_second", "v5_cells_per_second") && figure("v5_cells_per_second") > 0) {
    findings.push_back({"Cells a second", format_count(figure("cells_per_second"))});
    findings.push_back(
        {"Of v5's speed", fmt::format("{:.0f}%", 100 * figure("cells_per_second") / figure("v5_cells_per_second"))});
  }
  if (has("values_differing", "largest_difference")) {
    findings.push_back({"Equals v5", figure("values_differing") == 0
                                         ? "bit for bit"
                                         : fmt::format("within {:.1e}", figure("largest_difference"))});
  }
  if (has("flops_per_second", "residual")) {
    findings.push_back({"Parallelism", format_number(parallelism_of(trace))});
    findings.push_back({"Flops, with copies", format_count(figure("flops_per_second"))});
    findings.push_back({"Residual", fmt::format("{:.1e}", figure("residual"))});
  }
  return findings;
}

}  // namespace rotor::flow
