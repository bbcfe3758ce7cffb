#include <nlohmann/json.hpp>

#include "app/commands/flow_options.hpp"
#include "app/commands/terminal_progress.hpp"
#include "sim/flow/analysis.hpp"
#include "sim/flow/heart/heart_run.hpp"
#include "sim/flow/heart/prediction.hpp"
#include "support/error.hpp"
#include "support/units.hpp"

namespace rotor::app {
namespace {
using namespace flow;
using Json = nlohmann::ordered_json;

struct FlowBenchOptions {
  int n = 16384;
  std::string precision = "f32";
  double cpu_share = 0.005;
  bool json = false;
};

constexpr double sample_seconds = 0.1;
constexpr std::array strip_counts{1, 2, 4, 8};

Json measured_json(const std::string& name, const Trace& trace) {
  const Traffic traffic = traffic_of(trace);
  // The first pass reads what no task wrote.
  const auto passes = static_cast<std::size_t>(trace.figures.at("passes")) - 1;
  const double rate = trace.figures.at("cells_per_second"), v5_rate = trace.figures.at("v5_cells_per_second");
  return {{"name", name},
          {"cells_per_second", rate},
          {"v5_cells_per_second", v5_rate},
          {"share_of_v5", rate / v5_rate},
          {"steps_compared", static_cast<int>(trace.figures.at("steps_compared"))},
          {"identical", trace.figures.at("values_differing") == 0},
          {"largest_difference", trace.figures.at("largest_difference")},
          {"bytes_crossing_a_pass", traffic.crossed / passes},
          {"bytes_copied_a_pass", traffic.passed_on / passes}};
}

Json measure(const FlowBenchOptions& options, const Console& console) {
  const HeartSettings base{.n = options.n,
                           .precision = cardiac::parse_precision(options.precision),
                           .split = {.cpu_share = options.cpu_share}};
  check(base);
  if (options.cpu_share == 0) refuse("--cpu-share must be above 0: the prediction needs that strip's copies");
  if (options.n < 256) refuse("the benchmark needs a grid of at least 256 cells a side, not {}", options.n);
  TerminalProgress progress(console);
  int done = 0;
  const auto run_split = [&](const std::string& name, const Split& split, double seconds) {
    progress.show(done++ / (2.0 * strip_counts.size() + 2), name);
    HeartSettings settings = base;
    settings.split = split;
    return run_heart(settings, seconds);
  };

  Json measured = Json::array(), predicted = Json::array();
  const auto add_row = [&](const std::string& name, const Split& split) {
    Trace trace = run_split(name, split, sample_seconds);
    measured.push_back(measured_json(name, trace));
    return trace;
  };
  for (const int strips : strip_counts) add_row(std::to_string(strips), {.strips = strips});
  add_row("4, apart", {.strips = 4, .apart = true});
  const Trace with_cpu = add_row("4 and the CPU", {.strips = 4, .cpu_share = options.cpu_share});

  const double link = link_seconds_per_byte(with_cpu);
  for (const int strips : strip_counts) {
    const Prediction prediction = predict(run_split("strips in turns", {.strips = strips, .places = 1}, 0), link);
    predicted.push_back({{"gpus", prediction.gpus},
                         {"task_seconds", prediction.task_seconds},
                         {"halo_bytes", prediction.halo_bytes},
                         {"halo_seconds", prediction.halo_seconds},
                         {"cells_per_second", prediction.cells_per_second}});
  }
  return {{"card", with_cpu.card},
          {"n", options.n},
          {"precision", options.precision},
          {"measured", measured},
          {"link_bytes_per_second", 1 / link},
          {"predicted", predicted}};
}

void print(const Json& results, std::ostream& out) {
  out << fmt::format("Measured: n = {} in {} on {}\n{:<14} {:>9} {:>9} {:>6}  {:<15} {:>14} {:>14}\n",
                     results["n"].get<int>(), results["precision"].get<std::string>(),
                     results["card"].get<std::string>(), "Strips", "Cells/s", "v5's", "Share", "Equals v5",
                     "Crosses a pass", "Copied a pass");
  for (const Json& row : results["measured"]) {
    out << fmt::format(
        "{:<14} {:>9} {:>9} {:>5.0f}%  {:<15} {:>14} {:>14}\n", row["name"].get<std::string>(),
        format_count(row["cells_per_second"]), format_count(row["v5_cells_per_second"]),
        100 * row["share_of_v5"].get<double>(),
        row["identical"] ? "bit for bit" : fmt::format("within {:.1e}", row["largest_difference"].get<double>()),
        format_bytes(row["bytes_crossing_a_pass"]), format_bytes(row["bytes_copied_a_pass"]));
  }
  out << fmt::format(
      "\nPredicted, not measured: a strip on each of several such GPUs, with halos through the host at {}/s\n"
      "{:<5} {:>9} {:>9} {:>10} {:>9} {:>9}\n",
      format_bytes(results["link_bytes_per_second"]), "GPUs", "Task", "Halos", "Their time", "Cells/s", "Speed-up");
  for (const Json& row : results["predicted"]) {
    out << fmt::format(
        "{:<5} {:>9} {:>9} {:>10} {:>9} {:>9.2f}\n", row["gpus"].get<int>(), format_seconds(row["task_seconds"]),
        format_bytes(row["halo_bytes"]), format_seconds(row["halo_seconds"]), format_count(row["cells_per_second"]),
        row["cells_per_second"].get<double>() / results["predicted"][0]["cells_per_second"].get<double>());
  }
}

}  // namespace

void add_flow_bench_command(CLI::App& flow, const Console& console) {
  const auto options = std::make_shared<FlowBenchOptions>();
  CLI::App& bench =
      *flow.add_subcommand("bench", "Time the heart in 1 to 8 strips against v5, and predict several GPUs");
  bench.add_option("-n,--n", options->n, "Cells a side")->capture_default_str();
  bench.add_option("--precision", options->precision, "f32 or f64")->capture_default_str();
  bench.add_option("--cpu-share", options->cpu_share, "Share of the rows in the run with a CPU strip")
      ->capture_default_str();
  bench.add_flag("--json", options->json, "Print one JSON object");
  bench.callback([options, &console] {
    const Json results = measure(*options, console);
    if (options->json) {
      console.out << results << '\n';
    } else {
      print(results, console.out);
    }
  });
}

}  // namespace rotor::app
