#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/commands/commands.hpp"
#include "app/commands/terminal_progress.hpp"
#include "sim/gpu/device.hpp"
#include "sim/membrane/limits.hpp"
#include "sim/membrane/measurement.hpp"
#include "support/csv.hpp"
#include "support/error.hpp"
#include "support/host.hpp"
#include "support/units.hpp"

namespace rotor::app {
namespace {

using namespace membrane;

struct Arguments {
  std::vector<int> variables;
  std::vector<std::uint64_t> numbers;
  std::string device;
  bool csv = false;
  bool json = false;
};

struct Case {
  Family family = Family::ActiveSat;
  std::uint64_t size = 0;  // variables, or the number
  EngineKind kind = EngineKind::Specific;
  Processor processor = Processor::Cpu;
};

struct Row {
  Case what;
  Measurement result;
  int runs = 0;
  std::optional<double> speedup;  // over the same engine on one CPU thread
};

const char* name_of(Family family) {
  return family == Family::ActiveSat ? "active" : family == Family::TissueSat ? "tissue" : "factor";
}

std::vector<Case> cases_for(const Arguments& arguments) {
  constexpr auto generic = EngineKind::Generic, specific = EngineKind::Specific;
  std::vector<Case> cases;
  const auto add = [&](Family family, std::uint64_t size, EngineKind kind, bool on_cpu = true) {
    if (on_cpu && arguments.device != "gpu") cases.push_back({family, size, kind, Processor::Cpu});
    const bool gpu_takes_it = kind == specific || family == Family::ActiveSat;
    if (gpu_takes_it && arguments.device != "cpu" && gpu::device().available()) {
      cases.push_back({family, size, kind, Processor::Gpu});
    }
  };
  for (const EngineKind kind : {generic, specific}) {
    for (const int n : arguments.variables) {
      for (const Family family : {Family::ActiveSat, Family::TissueSat}) add(family, n, kind);
    }
    for (const std::uint64_t number : arguments.numbers) add(Family::Factorization, number, kind);
  }
  if (!arguments.variables.empty() || !arguments.numbers.empty()) return cases;
  for (const int n : {12, 16}) {
    for (const EngineKind kind : {generic, specific}) add(Family::ActiveSat, n, kind);
  }
  for (const Family family : {Family::ActiveSat, Family::TissueSat}) {
    for (const int n : {22, 24, 26}) add(family, n, specific, n == 22);
  }
  add(Family::Factorization, std::uint64_t{241} * 251, specific);
  return cases;
}

// The median of up to five runs, as many as begin within a second.
Row run(const Case& what, TerminalProgress& progress) {
  const int n = static_cast<int>(what.size);
  const SharedProblem problem = what.family == Family::Factorization
                                    ? factor_problem(what.size)
                                    : sat_problem("", random_3sat(n, 2 * n, 1), what.family);
  const std::string title =
      fmt::format("{} {}, {} on {}", name_of(what.family), what.size, name_of(what.kind), name_of(what.processor));
  std::vector<Measurement> runs;
  for (const Stopwatch clock; runs.empty() || (runs.size() < 5 && clock.seconds() < 1);) {
    runs.push_back(*measure(problem, {.kind = what.kind, .processor = what.processor, .threads = 1}, [&](double done) {
      progress.show(done, title);
      return true;
    }));
  }
  std::ranges::sort(runs, {}, &Measurement::seconds);
  return {what, runs[runs.size() / 2], static_cast<int>(runs.size())};
}

std::optional<double> speedup_of(const Row& row, const std::vector<Row>& earlier) {
  if (earlier.empty() || row.what.processor != Processor::Gpu) return std::nullopt;
  const Case& last = earlier.back().what;
  if (last.family != row.what.family || last.size != row.what.size || last.kind != row.what.kind) return std::nullopt;
  return earlier.back().result.seconds / row.result.seconds;
}

nlohmann::ordered_json to_json(const Row& row) {
  return {{"family", name_of(row.what.family)},
          {"size", row.what.size},
          {"engine", name_of(row.what.kind)},
          {"device", name_of(row.what.processor)},
          {"steps", row.result.steps},
          {"membranes", row.result.membranes},
          {"seconds", row.result.seconds},
          {"runs", row.runs},
          {"bytes", row.result.peak_bytes},
          {"density", row.result.density},
          {"speedup", row.speedup ? nlohmann::ordered_json(*row.speedup) : nullptr},
          {"answer", row.result.answer.headline}};
}

void print_csv(std::ostream& out, const std::vector<Row>& rows) {
  const auto print_line = [&](const Row& row, bool keys) {
    const nlohmann::ordered_json fields = to_json(row);
    const char* separator = "";
    for (const auto& [key, value] : fields.items()) {
      out << std::exchange(separator, ",");
      out << (keys                ? key
              : value.is_string() ? csv_text(value.get<std::string>())
              : value.is_null()   ? ""
                                  : value.dump());
    }
    out << '\n';
  };
  print_line({}, true);
  for (const Row& row : rows) print_line(row, false);
}

constexpr std::string_view table_line = "{:<7} {:>6}  {:<8} {:<6} {:>6} {:>10} {:>10} {:>9} {:>8} {:>8}  {}\n";

std::string as_table_line(const Row& row) {
  const Measurement& result = row.result;
  return fmt::format(table_line, name_of(row.what.family), row.what.size, name_of(row.what.kind),
                     name_of(row.what.processor), result.steps, result.membranes, format_seconds(result.seconds),
                     format_bytes(result.peak_bytes), format_number(100 * result.density) + "%",
                     row.speedup ? format_number(*row.speedup) + "×" : "", result.answer.headline);
}

void bench(const Arguments& arguments, const Console& console) {
  if (arguments.device == "gpu") gpu::require_device("--device gpu");
  const gpu::Device& device = gpu::device();
  const bool table = !arguments.csv && !arguments.json;
  if (table) {
    console.out << fmt::format("CPU: {}, one thread\nGPU: {}\nRandom 3-SAT with twice as many clauses as variables\n\n",
                               processor_name(), device.available() ? device.name : device.unavailable_reason)
                << fmt::format(table_line, "family", "size", "engine", "device", "steps", "membranes", "time", "memory",
                               "density", "speed-up", "answer");
  }
  std::vector<Row> rows;
  for (const Case& what : cases_for(arguments)) {
    try {
      Row row = [&] {
        TerminalProgress progress(console);
        return run(what, progress);
      }();
      row.speedup = speedup_of(row, rows);
      if (table) console.out << as_table_line(row) << std::flush;
      rows.push_back(std::move(row));
    } catch (const InputError& too_large) {
      console.err << fmt::format("rotor: skipped {} {}: {}\n", name_of(what.family), what.size, too_large.what());
    } catch (const LimitReached& too_large) {
      console.err << fmt::format("rotor: gave up {} {}: {}\n", name_of(what.family), what.size, too_large.what());
    }
  }
  if (arguments.csv) print_csv(console.out, rows);
  if (!arguments.json) return;
  nlohmann::ordered_json report = {{"version", 1},
                                   {"cpu", processor_name()},
                                   {"gpu", device.available() ? nlohmann::ordered_json(device.name) : nullptr},
                                   {"results", nlohmann::ordered_json::array()}};
  for (const Row& row : rows) report["results"].push_back(to_json(row));
  console.out << report.dump(2) << '\n';
}

}  // namespace

void add_psys_bench_command(CLI::App& parent, const Console& console) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App* psys = parent.add_subcommand("psys", "Time the generic and specific P-system engines");
  psys->add_option("--variables", arguments->variables,
                   "Run every engine on formulas of these sizes, not the usual set")
      ->delimiter(',')
      ->check(CLI::Range(1, limits::divisions));
  psys->add_option("--factor", arguments->numbers, "Run every engine on these numbers, not the usual set")
      ->delimiter(',')
      ->check(CLI::Range(limits::min_number, limits::max_number));
  psys->add_option("--device", arguments->device, "Only this one")->check(CLI::IsMember({"cpu", "gpu"}));
  CLI::Option* csv = psys->add_flag("--csv", arguments->csv, "Print CSV");
  psys->add_flag("--json", arguments->json, "Print one JSON object")->excludes(csv);
  psys->callback([arguments, &console, &parent] {
    if (!parent.parse_order().empty()) refuse("options must come after 'bench psys'");
    bench(*arguments, console);
  });
}

}  // namespace rotor::app
