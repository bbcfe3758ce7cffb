#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/commands/commands.hpp"
#include "app/commands/terminal_progress.hpp"
#include "sim/gpu/device.hpp"
#include "sim/membrane/experiment.hpp"
#include "support/csv.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/host.hpp"
#include "support/sampler.hpp"
#include "support/units.hpp"

namespace rotor::app {
namespace {

using namespace membrane;

struct BenchArguments {
  std::map<const InputType*, std::vector<std::uint64_t>> sizes;
  std::string device;
  bool density = false;
  std::string record;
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
  std::optional<double> seconds_on_all_threads;             // of a CPU, whose `result` is of one
  std::optional<double> speedup, speedup_over_all_threads;  // of a GPU, over the same engine on the CPU
};

std::vector<Case> cases_for(const BenchArguments& arguments) {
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
  Measurement result;
  const auto time_on = [&](int threads) {
    const EngineOptions options{.kind = what.kind, .processor = what.processor, .threads = threads};
    return sample([&] { return (result = *measure(problem, options, show)).seconds; }, {.count = 5, .seconds = 1});
  };
  const Timing timing = time_on(1);
  Row row{what, result, timing.samples};
  row.result.seconds = timing.median;
  if (what.processor == Processor::Cpu) row.seconds_on_all_threads = time_on(available_threads()).median;
  return row;
}

void add_speedups(Row& row, const std::vector<Row>& earlier) {
  if (earlier.empty() || row.what.processor != Processor::Gpu) return;
  const Row& last = earlier.back();
  if (last.what.family != row.what.family || last.what.size != row.what.size || last.what.kind != row.what.kind) return;
  row.speedup = last.result.seconds / row.result.seconds;
  row.speedup_over_all_threads = last.seconds_on_all_threads.value() / row.result.seconds;
}

nlohmann::ordered_json or_null(std::optional<double> value) { return value ? nlohmann::ordered_json(*value) : nullptr; }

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
          {"speedup", or_null(row.speedup)},
          {"answer", row.result.answer.headline},
          {"seconds_on_all_threads", or_null(row.seconds_on_all_threads)},
          {"speedup_over_all_threads", or_null(row.speedup_over_all_threads)}};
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

constexpr std::string_view table_line =
    "{:<7} {:>6}  {:<8} {:<6} {:>6} {:>10} {:>10} {:>11} {:>9} {:>8} {:>8} {:>8}  {}\n";

std::string as_table_line(const Row& row) {
  const Measurement& result = row.result;
  const auto times = [](std::optional<double> ratio) { return ratio ? format_number(*ratio) + "×" : ""; };
  return fmt::format(table_line, row.what.family->name, row.what.size, name_of(row.what.kind),
                     name_of(row.what.processor), result.steps, result.membranes, format_seconds(result.seconds),
                     row.seconds_on_all_threads ? format_seconds(*row.seconds_on_all_threads) : "",
                     format_bytes(result.peak_bytes), format_number(100 * result.density) + "%", times(row.speedup),
                     times(row.speedup_over_all_threads), result.answer.headline);
}

void print_experiment(std::ostream& out, const Experiment& experiment) {
  constexpr std::string_view line = "{:<20} {:<8} {:>7} {:>5} {:>10} {:>10} {:>10} {:>10} {:>8}\n";
  out << fmt::format("CPU: {}, one thread\nGPU: {}\n{} membranes\n\n", experiment.cpu,
                     experiment.gpu.empty() ? gpu::device().unavailable_reason : experiment.gpu,
                     1U << experiment.variables)
      << fmt::format(line, "model", "engine", "density", "steps", "CPU", "GPU", "selection", "execution", "speed-up");
  for (const Experiment::Row& row : experiment.rows) {
    const Experiment::Times gpu = row.gpu.value_or(Experiment::Times());
    const auto measured = [](double seconds) { return seconds > 0 ? format_seconds(seconds) : ""; };
    out << fmt::format(line, row.name, name_of(row.kind), format_number(100 * row.density) + "%", row.steps,
                       format_seconds(row.cpu->seconds), measured(gpu.seconds), measured(gpu.phases.selection),
                       measured(gpu.phases.execution), row.gpu ? format_number(*row.speedup()) + "×" : "");
  }
}

void bench_density(const BenchArguments& arguments, const Console& console) {
  const std::vector<std::uint64_t>& sizes = arguments.sizes.at(&formula_input);
  if (sizes.size() > 1) refuse("--density takes one number of variables");
  if (!arguments.record.empty()) {
    gpu::require_device("--record");
    create_directories(std::filesystem::absolute(arguments.record).parent_path());
    check_writable(arguments.record);
  }
  std::optional<TerminalProgress> progress(console);
  const Experiment experiment =
      *run_experiment(sizes.empty() ? Experiment::usual_variables : static_cast<int>(sizes[0]), [&](double done) {
        progress->show(done, "of the density experiment");
        return true;
      });
  progress.reset();
  if (!arguments.record.empty()) replace_file(arguments.record, membrane::to_json(experiment));
  arguments.json ? void(console.out << membrane::to_json(experiment)) : print_experiment(console.out, experiment);
}

void bench(const BenchArguments& arguments, const Console& console) {
  if (arguments.device == "gpu") gpu::require_device("--device gpu");
  const gpu::Device& device = gpu::device();
  const bool table = !arguments.csv && !arguments.json;
  if (table) {
    console.out << fmt::format(
                       "CPU: {}, on one thread and on all {}\nGPU: {}\nRandom 3-SAT with twice as many clauses as "
                       "variables\n\n",
                       processor_name(), available_threads(),
                       device.available() ? device.name : device.unavailable_reason)
                << fmt::format(table_line, "family", "size", "engine", "device", "steps", "membranes", "time",
                               "all threads", "memory", "density", "speed-up", "over all", "answer");
  }
  std::vector<Row> rows;
  for (const Case& what : cases_for(arguments)) {
    try {
      Row row = run(what, console);
      add_speedups(row, rows);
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
                                   {"threads", available_threads()},
                                   {"gpu", device.available() ? nlohmann::ordered_json(device.name) : nullptr},
                                   {"results", nlohmann::ordered_json::array()}};
  for (const Row& row : rows) report["results"].push_back(to_json(row));
  console.out << report.dump(2) << '\n';
}

}  // namespace

void add_psys_bench_command(CLI::App& parent, const Console& console) {
  const auto arguments = std::make_shared<BenchArguments>();
  CLI::App* psys = parent.add_subcommand("psys", "Time the generic and specific P-system engines");
  CLI::Option* density =
      psys->add_flag("--density", arguments->density, "Compare SAT with toy models whose membranes are fuller");
  psys->add_option("--record", arguments->record, "Save that experiment, for the window to show without a GPU")
      ->type_name("FILE")
      ->needs(density);
  for (const InputType* type : input_types()) {
    const auto& [name, help, min, max] = type->size_flag;
    CLI::Option* size =
        psys->add_option(name, arguments->sizes[type], help)->delimiter(',')->check(CLI::Range(min, max));
    if (type != &formula_input) size->excludes(density);
  }
  psys->add_option("--device", arguments->device, "Only this one")
      ->check(CLI::IsMember({"cpu", "gpu"}))
      ->excludes(density);
  CLI::Option* csv = psys->add_flag("--csv", arguments->csv, "Print CSV")->excludes(density);
  psys->add_flag("--json", arguments->json, "Print one JSON object")->excludes(csv);
  psys->callback([arguments, &console, &parent] {
    if (!parent.parse_order().empty()) refuse("options must come after 'bench psys'");
    (arguments->density ? bench_density : bench)(*arguments, console);
  });
}

}  // namespace rotor::app
