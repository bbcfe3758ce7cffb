#include "sim/flow/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>

#include "sim/flow/analysis.hpp"
#include "sim/flow/cholesky.hpp"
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
  if (ran_on_threads(trace)) return "No thread goes on until every task so far is done.";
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

std::string explain_phase(const Trace& trace, const Step& step) {
  const std::string time = format_seconds(step.end - step.start);
  if (step.name.starts_with("send")) return fmt::format("Packs its rim and starts the messages, in {}.", time);
  if (step.name.starts_with("inside")) return fmt::format("Computes for {} while the halos travel.", time);
  if (step.name.starts_with("rim")) return fmt::format("Computes the cells that needed the halo, in {}.", time);
  std::size_t bytes = 0;
  for (const Copy& copy : step.copies) bytes += trace.data[copy.data].bytes;
  return bytes == 0 ? "No halo is sent." : fmt::format("Waits {} for {} of halo.", time, format_bytes(bytes));
}

std::string percent(double share) { return fmt::format("{:.{}f}%", 100 * share, share < 0.1 ? 1 : 0); }

std::vector<SummaryRow> summary_of_ranks(const Trace& trace) {
  const auto share_of = [&](std::string_view phase) {
    double part = 0, all = DBL_MIN;
    for (const Step& step : trace.steps) {
      all += step.end - step.start;
      if (step.name.starts_with(phase)) part += step.end - step.start;
    }
    return percent(part / all);
  };
  const Traffic traffic = traffic_of(trace);
  return {{"Shown", format_seconds(duration_of(trace))},
          {"Messages",
           traffic.copies == 0 ? "none" : fmt::format("{}, of {}", traffic.copies, format_bytes(traffic.copied()))},
          {"Sending", share_of("send")},
          {"Inside", share_of("inside")},
          {"Waiting", share_of("wait")},
          {"Rim", share_of("rim")}};
}

std::vector<SummaryRow> summary_of_threads(const Trace& trace) {
  double idle = 0, chain = 0;
  for (int place = 0; place < std::ssize(trace.places); ++place) idle += idle_share_of(trace, place);
  for (const int step : critical_path_of(trace)) chain += trace.steps[step].end - trace.steps[step].start;
  std::vector<SummaryRow> findings{{"Idle", percent(idle / static_cast<double>(trace.places.size()))},
                                   {"Critical path", format_seconds(chain)}};
  const auto tasks = trace.figures.find("seconds_with_tasks"), barriers = trace.figures.find("seconds_with_barriers");
  if (tasks != trace.figures.end() && barriers != trace.figures.end() && tasks->second > 0)
    findings.push_back({"Gain over barriers", fmt::format("{:.2f}×", barriers->second / tasks->second)});
  return findings;
}

}  // namespace

std::string explain(const Trace& trace, int index) {
  const Step& step = trace.steps[index];
  if (step.is_wait()) return explain_wait(trace, index);
  if (trace.program == "ranks") return explain_phase(trace, step);
  std::vector<std::string> earlier;
  earlier.reserve(step.after.size());
  for (const int before : step.after) earlier.push_back(trace.steps[before].name);
  const std::string awaited = earlier.empty() ? "no task" : listed(earlier, "tasks");
  if (ran_on_threads(trace))
    return fmt::format("Waits for {}, and takes {}.", awaited, format_seconds(step.end - step.start));
  return fmt::format("Waits for {}. {}", awaited,
                     step.copies.empty() ? "No copy: what it reads is valid there."
                                         : fmt::format("The runtime copies {}.", copied(trace, step)));
}

std::vector<SummaryRow> summary_of(const Trace& trace) {
  if (trace.program == "ranks") return summary_of_ranks(trace);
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
  const bool on_threads = ran_on_threads(trace);
  if (on_threads) {
    findings.pop_back();
    std::ranges::copy(summary_of_threads(trace), std::back_inserter(findings));
    if (has("cells_per_second")) findings.push_back({"Cells a second", format_count(figure("cells_per_second"))});
  } else if (trace.program == "heart") {
    findings.push_back({"Halos read", bytes(traffic.crossed)});
    findings.push_back({"Halos copied", bytes(traffic.passed_on)});
    if (traffic.loaded > 0) findings.push_back({"Loaded and flushed", bytes(traffic.loaded + traffic.flushed)});
  }
  if (has("cells_per_second", "v5_cells_per_second") && figure("v5_cells_per_second") > 0) {
    findings.push_back({"Cells a second", format_count(figure("cells_per_second"))});
    findings.push_back(
        {"Of v5's speed", fmt::format("{:.0f}%", 100 * figure("cells_per_second") / figure("v5_cells_per_second"))});
  }
  const std::string luck = has("is_racy") ? "by luck: " : "";
  if (has("values_differing", "largest_difference")) {
    findings.push_back({on_threads ? "Equals one piece" : "Equals v5",
                        figure("values_differing") == 0 ? (luck.empty() ? "bit for bit" : "only by luck")
                                                        : fmt::format("{} {:.1e}", on_threads ? "no, off by" : "within",
                                                                      figure("largest_difference")),
                        on_threads && figure("values_differing") != 0});
  }
  if (has("flops_per_second", "residual")) {
    if (!on_threads) findings.push_back({"Parallelism", format_number(parallelism_of(trace))});
    findings.push_back({on_threads ? "Flops" : "Flops, with copies", format_count(figure("flops_per_second"))});
    const double residual = figure("residual");
    const bool wrong = has("n") && !is_rounding(residual, figure("n"));
    findings.push_back({"Residual",
                        (wrong ? "wrong: " : luck) + (residual == DBL_MAX ? "NaN" : fmt::format("{:.1e}", residual)),
                        wrong});
  }
  return findings;
}

}  // namespace rotor::flow
