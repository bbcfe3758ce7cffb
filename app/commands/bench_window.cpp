#include "app/commands/commands.hpp"
#include "app/panels/heart/heart_panel.hpp"
#include "app/panels/panels.hpp"
#include "app/shell/desktop_window.hpp"
#include "sim/cardiac/files/scenario_file.hpp"

namespace rotor::app {
namespace {
using namespace cardiac;

struct WindowBenchOptions {
  std::optional<long long> n;
  std::string precision = "f32";
  double seconds = 1;
};

// Reads each version's rate wherever the window shows one, with the window drawing as it does for a class.
void compare_rates(const WindowBenchOptions& options, const Console& console) {
  Session first(load_scenario("breakup", options.n), {"auto", parse_precision(options.precision)});
  Application application(std::make_unique<DesktopWindow>(std::nullopt), all_panels(first));
  auto& panel = dynamic_cast<heart::HeartPanel&>(application.panel());
  heart::Heart& heart = panel.heart();
  const auto rate_after = [&](const SessionWorker::Command& command) {
    const auto done = std::make_shared<std::atomic<bool>>();
    heart.client.post(command);
    heart.client.post([done](Session&) { *done = true; });
    while (!*done) application.frame();
    for (const Stopwatch clock; clock.seconds() < options.seconds;) application.frame();
    return heart.main().cells_per_second();
  };

  heart.view.tab = heart::Tab::kernel;
  heart.view.stage = heart::Stage::speedups;
  panel.measurements().start(heart);
  while (panel.measurements().running()) application.frame();
  console.out << fmt::format(
      "G cell updates a second, {0} x {0} cells in {1}\n{2:<7} {3:>8} {4:>10} {5:>10} {6:>8} {7:>12}\n",
      heart.main().scenario().n, options.precision, "kernel", "chart", "at a pace", "full speed", "race",
      "largest gap");
  for (const BenchResult& chart : panel.measurements().versions()->results().results) {
    const std::string& name = chart.what.setup.kernel;
    heart.view.stage = heart::Stage::tissue;
    application.frame();
    heart.choose_kernel(name);
    const double paced = rate_after([](Session& session) { session.pacer().set_full_speed(false); });
    const double full = rate_after([](Session& session) { session.pacer().set_full_speed(true); });
    heart.view.stage = heart::Stage::race;
    application.frame();
    const double race = rate_after([name](Session& session) {
      session.pacer().set_full_speed(false);
      session.start_race(name, "auto");
    });
    const auto [lowest, highest] = std::minmax({chart.cells_per_second(), paced, full, race});
    console.out << fmt::format("{:<7} {:>8.3g} {:>10.3g} {:>10.3g} {:>8.3g} {:>11.0f}%\n", name,
                               chart.cells_per_second() * 1e-9, paced * 1e-9, full * 1e-9, race * 1e-9,
                               100 * (highest / lowest - 1))
                << std::flush;
  }
}

}  // namespace

void add_window_bench(CLI::App& bench, const Console& console) {
  const auto options = std::make_shared<WindowBenchOptions>();
  CLI::App& window =
      *bench.add_subcommand("window", "Open the window, and list each version's rate in its chart, live and in a race");
  window.add_option("-n,--n", options->n, "Cells a side [512]");
  window.add_option("--precision", options->precision, "f32 or f64")->capture_default_str();
  window.add_option("--seconds", options->seconds, "How long to run before each reading")
      ->check(CLI::Range(0.1, 60.0))
      ->capture_default_str();
  window.callback([options, &console] { compare_rates(*options, console); });
}

}  // namespace rotor::app
