#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/commands/commands.hpp"
#include "app/commands/terminal_progress.hpp"
#include "sim/gpu/device.hpp"
#include "sim/membrane/family.hpp"
#include "sim/membrane/measurement.hpp"
#include "support/csv.hpp"
#include "support/error.hpp"
#include "support/host.hpp"
#include "support/sampler.hpp"
#include "support/units.hpp"

namespace rotor::app {
namespace {

using namespace membrane;

struct Arguments {
  std::map<const InputType*, std::vector<std::uint64_t>> sizes;
  std::string device;
  bool csv = false;
  bool json = false;
};

struct Case {
  const Family* family = families()[0];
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

std::vector<Case> cases_for(const Arguments& arguments) {
  std::vector<Case> cases;
  const auto add = [&](const Family* family, const Family::Benchmark& what) {
    const SharedProblem smallest = smallest_problem(*family);
    for (const Processor processor : {Processor::Cpu, Processor::Gpu}) {
      if (!arguments.device.empty() && arguments.device != name_of(processor)) continue;
      if ((what.gpu_only && processor == Processor::Cpu) || unavailable_reason(*smallest, what.kind, processor))
        continue;
      cases.push_back({family, what.size, what.kind, processor});
    }
  };
  for (const EngineKind kind : {EngineKind::Generic, EngineKind::Specific}) {
    for (const InputType* type : input_types()) {
      for (const std::uint64_t size : arguments.sizes.at(type)) {
        for (const Family* family : families_taking(*type)) add(family, {size, kind});
      }
    }
  }
  if (std::ranges::any_of(arguments.sizes, [](const auto& given) { return !given.second.empty(); })) return cases;
  for (const Family* family : families()) {
    for (const Family::Benchmark& what : family->benchmarks) add(family, what);
  }
  return cases;
}

// The median of up to five runs, as many as begin within a second.
Row run(const Case& what, const Console& console) {
  TerminalProgress progress(console);
  const SharedProblem problem = family_problem(*what.family, what.family->input->of_size(what.size));
  const std::string title =
      fmt::format("{} {}, {} on {}", what.family->name, what.size, name_of(what.kind), name_of(what.processor));
  const auto show = [&](double done) {
    progress.show(done, title);
    return true;
  };
  const EngineOptions options{.kind = what.kind, .processor = what.processor, .threads = 1};
  Measurement result;
  const Timing timing =
      sample([&] { return (result = *measure(problem, options, show)).seconds; }, {.count = 5, .seconds = 1});
  result.seconds = timing.median;
  return {what, result, timing.samples};
}

std::optional<double> speedup_of(const Row& row, const std::vector<Row>& earlier) {
  if (earlier.empty() || row.what.processor != Processor::Gpu) return std::nullopt;
  const Case& last = earlier.back().what;
  if (last.family != row.what.family || last.size != row.what.size || last.kind != row.what.kind) return std::nullopt;
  return earlier.back().result.seconds / row.result.seconds;
}

nlohmann::ordered_json to_json(const Row& row) {
  return {{"family", row.what.family->name},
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
  const nlohmann::ordered_json columns = to_json({});
  std::vector<std::string> cells;
  for (const auto& column : columns.items()) cells.push_back(column.key());
  out << fmt::format("{}\n", fmt::join(cells, ","));
  for (const Row& row : rows) {
    const nlohmann::ordered_json fields = to_json(row);
    std::transform(fields.begin(), fields.end(), cells.begin(), [](const nlohmann::ordered_json& value) {
      return value.is_string() ? csv_text(value.get<std::string>()) : value.is_null() ? "" : value.dump();
    });
    out << fmt::format("{}\n", fmt::join(cells, ","));
  }
}

constexpr std::string_view table_line = "{:<7} {:>6}  {:<8} {:<6} {:>6} {:>10} {:>10} {:>9} {:>8} {:>8}  {}\n";

std::string as_table_line(const Row& row) {
  const Measurement& result = row.result;
  return fmt::format(table_line, row.what.family->name, row.what.size, name_of(row.what.kind),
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
      Row row = run(what, console);
      row.speedup = speedup_of(row, rows);
      if (table) console.out << as_table_line(row) << std::flush;
      rows.push_back(std::move(row));
    } catch (const InputError& too_large) {
      console.err << fmt::format("rotor: skipped {} {}: {}\n", what.family->name, what.size, too_large.what());
    } catch (const LimitReached& too_large) {
      console.err << fmt::format("rotor: gave up {} {}: {}\n", what.family->name, what.size, too_large.what());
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
  for (const InputType* type : input_types()) {
    const auto& [name, help, min, max] = type->size_flag;
    psys->add_option(name, arguments->sizes[type], help)->delimiter(',')->check(CLI::Range(min, max));
  }
  psys->add_option("--device", arguments->device, "Only this one")->check(CLI::IsMember({"cpu", "gpu"}));
  CLI::Option* csv = psys->add_flag("--csv", arguments->csv, "Print CSV");
  psys->add_flag("--json", arguments->json, "Print one JSON object")->excludes(csv);
  psys->callback([arguments, &console, &parent] {
    if (!parent.parse_order().empty()) refuse("options must come after 'bench psys'");
    bench(*arguments, console);
  });
}

}  // namespace rotor::app
