#include <nlohmann/json.hpp>

#include "app/commands/commands.hpp"
#include "app/commands/terminal_progress.hpp"
#include "sim/cardiac/kernels/assignment/switches.hpp"
#include "sim/cardiac/kernels/assignment/version.hpp"
#include "sim/cardiac/kernels/block_shape.hpp"
#include "sim/cardiac/kernels/kernel_table.hpp"
#include "sim/cardiac/measure/accesses.hpp"
#include "sim/cardiac/model/scenario.hpp"

namespace rotor::app {
namespace {
using namespace cardiac;

struct CountsOptions {
  std::vector<std::string> kernels{version_names.begin(), version_names.end()};
  long long n = 512;
  std::vector<std::string> blocks{name_of(BlockShape{})};
  std::vector<std::string> precisions{"f32"};
  std::string ghosts;
  bool json = false;
};

struct CountsRow {
  Setup setup;
  std::string block;
  AccessCounts counts;
};

std::vector<CountsRow> rows_of(const CountsOptions& options) {
  check_grid_size(options.n);
  std::vector<CountsRow> rows;
  for (const std::string& precision : options.precisions) {
    for (const std::string& name : options.kernels) {
      const KernelInfo& kernel = require_kernel(emulated_name(name));
      const Setup plain = with_ghosts({kernel.emulates, parse_precision(precision)}, options.ghosts);
      if (kernel.shape == nullptr) rows.push_back({plain, "-"});
      for (const std::string& text : options.blocks) {
        const BlockShape block = BlockShape::parse(text);
        if (kernel.shape != nullptr) rows.push_back({block.applied_to(plain), name_of(block)});
      }
    }
  }
  return rows;
}

std::string table_of(const std::vector<CountsRow>& rows) {
  constexpr std::string_view format = "{:<6} {:<4} {:>7} {:>8} | {:>5} {:>6} {:>8} {:>7} | {:>5} {:>6} {:>10} {:>9}\n";
  std::string table =
      fmt::format("{:<19} {:>8} | {:<29} | {}\n", "", "a step", "global, a cell and step", "shared, a cell and step");
  table += fmt::format(format, "kernel", "prec", "block", "launches", "loads", "stores", "requests", "sectors", "loads",
                       "stores", "wavefronts", "conflicts");
  for (const CountsRow& row : rows) {
    const emulator::Counts& total = row.counts.total;
    const auto each = [&](std::int64_t count, int digits) {
      return fmt::format("{:.{}f}", row.counts.per_update(count), digits);
    };
    table += fmt::format(
        format, row.setup.kernel, name_of(row.setup.precision), row.block, row.counts.per_step(total.launches),
        each(total.global_loads.values, 2), each(total.global_stores.values, 2),
        each(total.global_loads.requests + total.global_stores.requests, 3),
        each(total.global_loads.sectors + total.global_stores.sectors, 3), each(total.shared_loads.values, 2),
        each(total.shared_stores.values, 2), each(total.shared_loads.wavefronts + total.shared_stores.wavefronts, 3),
        each(total.shared_loads.bank_conflicts + total.shared_stores.bank_conflicts, 3));
  }
  return table;
}

nlohmann::ordered_json json_of(const emulator::GlobalCounts& counts) {
  return {{"values", counts.values}, {"requests", counts.requests}, {"sectors", counts.sectors}};
}

nlohmann::ordered_json json_of(const emulator::SharedCounts& counts) {
  return {{"values", counts.values},
          {"requests", counts.requests},
          {"wavefronts", counts.wavefronts},
          {"bank_conflicts", counts.bank_conflicts}};
}

nlohmann::ordered_json json_of(const std::vector<CountsRow>& rows) {
  nlohmann::ordered_json results = nlohmann::ordered_json::array();
  for (const auto& [setup, block, counts] : rows) {
    results.push_back({{"kernel", setup.kernel},
                       {"precision", name_of(setup.precision)},
                       {"n", counts.n},
                       {"block", block},
                       {"ghosts", ghosts_of(setup)},
                       {"steps", counts.steps},
                       {"launches", counts.total.launches},
                       {"global_loads", json_of(counts.total.global_loads)},
                       {"global_stores", json_of(counts.total.global_stores)},
                       {"shared_loads", json_of(counts.total.shared_loads)},
                       {"shared_stores", json_of(counts.total.shared_stores)}});
  }
  return {{"version", 1}, {"results", results}};
}

std::vector<CountsRow> counted_rows(const CountsOptions& options, const Console& console) {
  std::vector<CountsRow> rows = rows_of(options);
  TerminalProgress progress(console);
  for (double done = 0; CountsRow& row : rows) {
    progress.show(done++ / static_cast<double>(rows.size()), row.setup.kernel);
    row.counts = *count_accesses(row.setup, static_cast<int>(options.n));
  }
  return rows;
}

}  // namespace

void add_counts_bench(CLI::App& bench, const Console& console) {
  const auto options = std::make_shared<CountsOptions>();
  CLI::App& counts = *bench.add_subcommand("counts", "Count loads, stores, sectors and bank conflicts in the emulator");
  counts.add_option("--kernel", options->kernels, "Versions")->delimiter(',')->capture_default_str();
  counts.add_option("-n,--n", options->n, "Cells a side")->capture_default_str();
  counts.add_option("--block", options->blocks, "Block shapes WxH for v1 to v4")->delimiter(',')->capture_default_str();
  counts.add_option("--precision", options->precisions, "f32, f64 or both")->delimiter(',')->capture_default_str();
  counts.add_option("--ghosts", options->ghosts, "launch or inside [each version's own]");
  counts.add_flag("--json", options->json, "Print one JSON object, with the totals of one pass");
  counts.callback([options, &console] {
    const std::vector<CountsRow> rows = counted_rows(*options, console);
    console.out << (options->json ? json_of(rows).dump() + '\n' : table_of(rows));
  });
}

}  // namespace rotor::app
