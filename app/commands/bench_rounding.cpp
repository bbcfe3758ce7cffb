#include "app/commands/commands.hpp"
#include "app/commands/terminal_progress.hpp"
#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/kernels/v5_options.hpp"
#include "sim/cardiac/measure/rounding.hpp"
#include "support/error.hpp"

namespace rotor::app {
namespace {

struct RoundingOptions {
  std::vector<int> sizes{200, 1000};
  double duration = 100;
  bool compensate = false;
};

void report_rounding(const RoundingOptions& options, const Console& console) {
  if (!(options.duration > 0 && options.duration <= 1e4))
    refuse("-t must be above 0 and at most 10000, not {}", options.duration);
  for (const int n : options.sizes) cardiac::check_grid_size(n);
  cardiac::Scenario scenario = cardiac::load_scenario("classic");
  scenario.duration = options.duration;
  const cardiac::Setup setup = cardiac::Setup().with(cardiac::compensation_option, options.compensate ? 1 : 0);
  if (options.compensate) cardiac::require_kernel("v5");
  console.out << fmt::format("{:>6} {:>9} {:>12} {:>12}\n", "n", "dt", "largest", "rms");
  for (const int n : options.sizes) {
    scenario.n = n;
    const auto [dt, largest, rms] = [&] {
      TerminalProgress progress(console);
      return measure_rounding(scenario, setup, [&](double share) { progress.show(share, fmt::format("n = {}", n)); });
    }();
    console.out << fmt::format("{:>6} {:>9.2e} {:>12.1e} {:>12.1e}\n", n, dt, largest, rms) << std::flush;
  }
}

}  // namespace

void add_rounding_bench(CLI::App& bench, const Console& console) {
  const auto options = std::make_shared<RoundingOptions>();
  CLI::App& rounding =
      *bench.add_subcommand("rounding", "Measure the error of E in f32 against f64, on the classic scenario");
  rounding.add_option("-n,--n", options->sizes, "Grid sizes")->delimiter(',')->capture_default_str();
  rounding.add_option("-t,--tfinal", options->duration, "Time to simulate")->capture_default_str();
  rounding.add_flag("--compensate", options->compensate, "Measure v5 as it compensates for rounding");
  rounding.callback([options, &console] { report_rounding(*options, console); });
}

}  // namespace rotor::app
