#include <nlohmann/json.hpp>

#include "app/commands/commands.hpp"
#include "app/commands/terminal_progress.hpp"
#include "sim/cardiac/kernels/assignment/switches.hpp"
#include "sim/cardiac/kernels/assignment/version.hpp"
#include "sim/cardiac/kernels/block_shape.hpp"
#include "sim/cardiac/kernels/cpu_options.hpp"
#include "sim/cardiac/measure/benchmark.hpp"
#include "support/error.hpp"
#include "support/units.hpp"

namespace rotor::app {
namespace {
using namespace cardiac;

struct BenchOptions {
  std::vector<std::string> kernels;
  std::vector<long long> sizes{200, 1000, 5000};
  std::vector<std::string> blocks{name_of(BlockShape{})};
  std::vector<std::string> precisions{"f32"};
  std::vector<int> threads{0};
  std::vector<std::string> ghosts{""};
  bool copy = false;
  bool scars = false;
  BenchEffort effort;
  bool csv = false;
  bool json = false;
};

// A kernel is timed once for each value of the setting that it listens to.
std::vector<Setup> setups_of(const KernelInfo& kernel, Precision precision, const BenchOptions& options) {
  const Setup plain = Setup{kernel.name, precision}.with(copy_option, options.copy ? 1 : 0);
  std::vector<Setup> setups;
  if (kernel.shape == &block_options) {
    for (const std::string& block : options.blocks) {
      for (const std::string& ghosts : options.ghosts)
        setups.push_back(with_ghosts(BlockShape::parse(block).applied_to(plain), ghosts));
    }
  } else if (kernel.has_option(threads_option)) {
    for (const int threads : options.threads) setups.push_back(plain.with(threads_option, threads));
  } else {
    setups.push_back(plain);
  }
  return setups;
}

// Everything is checked before anything is timed.
std::vector<BenchCase> cases_of(BenchOptions options) {
  if (const double seconds = options.effort.sample_seconds; !(seconds >= 1e-3 && seconds <= 10)) {
    refuse("--sample-seconds must be from 0.001 to 10, not {}", seconds);
  }
  for (const std::string& block : options.blocks) BlockShape::parse(block);
  for (const std::string& ghosts : options.ghosts) with_ghosts({}, ghosts);
  if (options.kernels.empty()) {
    for (const KernelInfo& kernel : kernel_table()) {
      if (kernel.benchmarked_by_default && kernel.unavailable_reason().empty())
        options.kernels.emplace_back(kernel.name);
    }
  }
  std::vector<BenchCase> cases;
  for (const std::string& precision : options.precisions) {
    for (const long long n : options.sizes) {
      check_grid_size(n);
      for (const std::string& name : options.kernels) {
        const KernelInfo& kernel = require_kernel(name, parse_precision(precision));
        require_speed(kernel);
        Tissue::check_fits(static_cast<int>(n), parse_precision(precision), *kernel.backend);
        for (const Setup& setup : setups_of(kernel, parse_precision(precision), options)) {
          cases.push_back({setup, static_cast<int>(n), options.scars});
        }
      }
    }
  }
  return cases;
}

// What differs from the kernel's own way.
std::string switches_of(const Setup& setup) {
  const std::string_view ghosts = ghosts_of(setup);
  return (ghosts != ghosts_of({setup.kernel}) ? fmt::format("  --ghosts {}", ghosts) : "") +
         (copies_to_host(setup) ? "  --copy" : "");
}

std::string table_of(std::span<const BenchResult> results) {
  constexpr std::string_view row = "{:<7} {:<4} {:>6} {:>8} {:>7} {:>10} {:>7} {:>10} {:>8} {:>8}{}\n";
  std::string table = fmt::format(row, "kernel", "prec", "n", "block", "threads", "a step", "spread", "G cells/s",
                                  "Gflop/s", "GB/s", "");
  for (const BenchResult& result : results) {
    const Setup& setup = result.what.setup;
    const double rate = result.cells_per_second();
    table +=
        fmt::format(row, setup.kernel, name_of(setup.precision), result.what.n, result.shape(), threads_used(setup),
                    format_seconds(result.seconds_per_step), fmt::format("{:.1f}%", 100 * result.spread),
                    format_number(rate * 1e-9), format_number(gigaflops(rate)),
                    format_number(gigabytes_per_second(rate, setup.precision)), switches_of(setup));
  }
  return table;
}

nlohmann::ordered_json json_of(std::span<const BenchResult> results) {
  nlohmann::ordered_json rows = nlohmann::ordered_json::array();
  for (const BenchResult& result : results) {
    const Setup& setup = result.what.setup;
    rows.push_back({{"kernel", setup.kernel},
                    {"precision", name_of(setup.precision)},
                    {"n", result.what.n},
                    {"block", result.shape()},
                    {"threads", threads_used(setup)},
                    {"scars", result.what.scars},
                    {"ghosts", ghosts_of(setup)},
                    {"copy", copies_to_host(setup)},
                    {"seconds_per_step", result.seconds_per_step},
                    {"spread", result.spread},
                    {"cells_per_second", result.cells_per_second()},
                    {"bytes_per_update", result.bytes_per_update},
                    {"steps_per_sample", result.steps_per_sample},
                    {"memory_bytes", result.memory_bytes},
                    {"hardware", result.kernel().backend->hardware()}});
  }
  return {{"version", 1}, {"results", rows}};
}

std::vector<BenchResult> run_cases(const BenchOptions& options, const Console& console) {
  const std::vector<BenchCase> cases = cases_of(options);
  std::vector<BenchResult> results;
  TerminalProgress progress(console);
  for (const BenchCase& what : cases) {
    progress.show(static_cast<double>(results.size()) / cases.size(),
                  fmt::format("{} at n = {}", what.setup.kernel, what.n));
    results.push_back(run_benchmark(what, options.effort));
  }
  return results;
}

}  // namespace

CLI::App& add_bench_command(CLI::App& rotor, const Console& console) {
  const auto options = std::make_shared<BenchOptions>();
  CLI::App& bench = *rotor.add_subcommand("bench", "Time kernels x grid sizes x block shapes; lists take commas");
  bench.add_option("--kernel", options->kernels, "Kernels [all that can run]")->delimiter(',');
  bench.add_option("-n,--n", options->sizes, "Grid sizes")->delimiter(',')->capture_default_str();
  bench.add_option("--block", options->blocks, "Block shapes WxH for v1 to v4")->delimiter(',')->capture_default_str();
  bench.add_option("--precision", options->precisions, "f32, f64 or both")->delimiter(',')->capture_default_str();
  bench.add_option("-o,--threads", options->threads, "Thread counts for the cpu kernel [all]")
      ->delimiter(',')
      ->check(CLI::Range(1, static_cast<int>(threads_option.high)));
  bench.add_option("--ghosts", options->ghosts, "Ghost cells of v1 to v4: launch, inside or both [each version's own]")
      ->delimiter(',');
  bench.add_flag("--copy", options->copy, "v1 to v4t copy E to the host after every step");
  bench.add_flag("--scars", options->scars, "Scatter scars over the tissue");
  bench.add_option("--samples", options->effort.samples, "Timed samples")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  bench.add_option("--sample-seconds", options->effort.sample_seconds, "Length of one")->capture_default_str();
  CLI::Option* csv = bench.add_flag("--csv", options->csv, "Print CSV");
  bench.add_flag("--json", options->json, "Print one JSON object")->excludes(csv);
  bench.callback([options, &console, &bench] {
    if (!bench.get_subcommands().empty()) return;
    const std::vector<BenchResult> results = run_cases(*options, console);
    console.out << (options->json  ? json_of(results).dump() + '\n'
                    : options->csv ? benchmark_csv(results)
                                   : table_of(results));
  });
  add_rounding_bench(bench, console);
  add_window_bench(bench, console);
  add_counts_bench(bench, console);
  return bench;
}

}  // namespace rotor::app
