#include <fmt/ranges.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include <CLI/CLI.hpp>

#include "support/units.hpp"
#include "tests/monkey/health_check.hpp"
#include "tests/monkey/monkey.hpp"

namespace rotor::test {
namespace {
namespace fs = std::filesystem;

struct Options {
  std::uint64_t seed = 1;
  double seconds = 30;
  int readings = 6;
  bool verbose = false;
};

// SIGALRM ends the program if one action takes this long.
constexpr unsigned seconds_to_a_hang = 90;

void run(const Options& options) {
  const std::vector<fs::path> samples{fs::absolute("assets"), fs::absolute("tests/data")};
  WindowDriver window;
  fs::current_path(window.home().path());
  HealthCheck health(window);
  Monkey monkey(window, options.seed, samples);
  std::map<std::string, int> actions_by_panel;
  for (int reading = 0; reading < options.readings; ++reading) {
    // One key in sixty would seldom lead to a volume.
    if (reading % 8 == 4) window.press(ImGuiKey_9);
    for (const Stopwatch clock; clock.seconds() < options.seconds / options.readings;) {
      alarm(seconds_to_a_hang);
      const std::string panel = window.application().panel().name() + (window.shows("See through") ? " in 3D" : "");
      ++actions_by_panel[panel];
      monkey.act([&](const std::string& action) {
        if (options.verbose) fmt::print(stderr, "{}: {}\n", panel, action);
      });
      health.inspect();
    }
    alarm(seconds_to_a_hang + 2 * seconds_to_check_a_kernel);
    const auto [resident, allocated, gpu] = health.memory_at_rest();
    fmt::print("At rest: {} resident, {} allocated, {} on the GPU\n", format_bytes(resident), format_bytes(allocated),
               format_bytes(gpu));
    std::fflush(stdout);
    // The next spell starts on another panel, so that even a short run meets them all.
    for (int turns = reading + 1; turns > 0; --turns) window.press(ImGuiMod_Ctrl | ImGuiKey_Tab);
  }
#ifdef __SANITIZE_ADDRESS__
  __lsan_do_leak_check();  // now and not at exit, when Mesa has been unloaded with a few of its blocks
#endif
  if (options.verbose) fmt::print("{}\n", fmt::join(health.errors(), "\n"));
  fmt::print("No fault. Actions by panel: {}. Different refusals: {}.\n", actions_by_panel, health.errors().size());
}

}  // namespace
}  // namespace rotor::test

int main(int argc, char** argv) try {
  rotor::test::Options options;
  CLI::App app("Uses Rotor's window at random. Start it in the source root.");
  app.add_option("--seed", options.seed);
  app.add_option("--seconds", options.seconds);
  app.add_option("--readings", options.readings, "How often to print the memory in use")->check(CLI::PositiveNumber);
  app.add_flag("--verbose", options.verbose, "Print each action, and every refusal");
  CLI11_PARSE(app, argc, argv);
  rotor::test::run(options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "monkey: %s\n", error.what());
  return 1;
}
