#include "app/commands/flow_report.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "sim/flow/analysis.hpp"
#include "sim/flow/summary.hpp"
#include "sim/flow/trace_file.hpp"
#include "support/units.hpp"

namespace rotor::app {
namespace {
using namespace flow;

// "A=0.1 on GPU (Host has 1)"
std::string describe(const Trace& trace, const DataState& state) {
  std::vector<std::string_view> valid;
  std::string stale;
  for (int memory = 0; memory < std::ssize(trace.memories); ++memory) {
    if (std::ranges::count(state.valid, memory) != 0) {
      valid.push_back(trace.memories[memory]);
    } else if (memory == trace.data[state.data].home) {
      stale = fmt::format(" ({} has {:g})", trace.memories[memory], state.values[memory]);
    }
  }
  return fmt::format("{}={:g} on {}{}", trace.data[state.data].name, state.values[state.valid.front()],
                     fmt::join(valid, "+"), stale);
}

void print_steps(const Trace& trace, std::ostream& out) {
  out << fmt::format("{:<17} {:<11} {:>9} {:>9}  {}\n", "Step", "Place", "Start", "Length", "Copies");
  for (int index = 0; index < std::ssize(trace.steps); ++index) {
    const Step& step = trace.steps[index];
    out << fmt::format("{:<17} {:<11} {:>9} {:>9}  {}\n", step.name,
                       step.is_wait() ? "" : trace.places[step.place].name, format_seconds(step.start),
                       format_seconds(step.end - step.start), describe_copies(trace, step));
    if (trace.program != "lesson") continue;
    std::vector<std::string> states;
    for (const DataState& state : states_after(trace, index + 1)) {
      if (!state.values.empty()) states.push_back(describe(trace, state));
    }
    out << fmt::format("    {}\n", fmt::join(states, ", "));
  }
  out << '\n';
}

}  // namespace

void print_trace(const Trace& trace, bool recorded, bool with_steps, std::ostream& out) {
  out << fmt::format("{}\n{} on {} with {}\n\n", trace.title, recorded ? "Recorded" : "Run", trace.card, trace.runtime);
  if (with_steps || trace.program == "lesson") print_steps(trace, out);
  for (const SummaryRow& row : summary_of(trace)) out << fmt::format("{:<19} {}\n", row.name, row.value);
}

void print_trace_json(const Trace& trace, bool recorded, std::ostream& out) {
  const Traffic traffic = traffic_of(trace);
  nlohmann::ordered_json json = to_json(trace);
  json["recorded"] = recorded;
  json["seconds"] = duration_of(trace);
  json["bytes"] = {{"loaded", traffic.loaded},
                   {"passed_on", traffic.passed_on},
                   {"flushed", traffic.flushed},
                   {"crossed", traffic.crossed}};
  out << json << '\n';
}

}  // namespace rotor::app
