#include <fmt/ranges.h>

#include "app/commands/commands.hpp"
#include "app/panels/panels.hpp"
#include "sim/cardiac/files/scenario_file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace rotor::app {
namespace {

struct WindowOptions {
  std::optional<std::string> file;
  std::string scenario = "breakup";
  std::optional<std::string> panel;
  std::optional<int> frames;
  std::optional<std::string> screenshot;
  std::optional<long long> n;
  std::string kernel = "auto";
  std::string precision = "f32";
  bool fast = false;
  std::optional<std::pair<int, int>> size;
};

cardiac::Session session_of(const WindowOptions& options) {
  const cardiac::Scenario scenario = cardiac::load_scenario(options.scenario, options.n);
  cardiac::Session session(scenario, {options.kernel, cardiac::parse_precision(options.precision)});
  session.pacer().set_full_speed(options.fast);
  return session;
}

void run_frames(Application& application, const WindowOptions& options, const Console& console) {
  constexpr int frames_for_a_screenshot = 60;
  const int frames = options.frames.value_or(frames_for_a_screenshot);
  if (options.screenshot) check_writable(*options.screenshot);

  const Stopwatch clock;
  render::Image picture;
  int drawn = 0;
  while (drawn < frames && !application.window().closing())
    application.frame(++drawn == frames && options.screenshot ? &picture : nullptr);
  console.out << fmt::format("{} frames, {:.1f} a second\n{}\n", drawn, drawn / clock.seconds(),
                             application.panel().summary());
  if (options.screenshot && drawn == frames)
    replace_file(*options.screenshot, encode_png(picture, application.panel().image_notes()));
}

void run_window(const WindowOptions& options, const Console& console) {
  if (std::error_code ignored; options.file && !std::filesystem::exists(*options.file, ignored)) {
    refuse("'{}' is neither a command nor a file; see rotor --help", *options.file);
  }
  cardiac::Session session = session_of(options);
  const auto size =
      options.size ? std::optional<WindowSize>({options.size->first, options.size->second}) : std::nullopt;
  Application application(size, all_panels(session));
  if (options.file) application.open_and_wait(*options.file);
  if (options.panel) application.show_panel(*options.panel);
  if (options.frames || options.screenshot) {
    run_frames(application, options, console);
    for (const std::string& error : application.finish()) console.err << "rotor: " << error << '\n';
    return;
  }
  application.run();
  if (const std::vector<std::string> errors = application.finish(); !errors.empty())
    throw std::runtime_error(fmt::format("{}", fmt::join(errors, "\nrotor: ")));
}

}  // namespace

void add_window_command(CLI::App& rotor, const Console& console) {
  const auto options = std::make_shared<WindowOptions>();
  rotor.add_option("FILE", options->file, "A scenario, saved state or model to open");
  rotor.add_option("--scenario", options->scenario, "A built-in name or a file")->capture_default_str();
  rotor.add_option("--panel", options->panel, "The panel to start on");
  rotor.add_option("--frames", options->frames, "Draw this many frames, report the speed and quit")
      ->check(CLI::Range(1, 100'000'000));
  add_output_file(rotor, "--screenshot", options->screenshot, "Save the last frame as this PNG");
  rotor.add_option("-n,--n", options->n, "Cells a side");
  rotor
      .add_option("--kernel", options->kernel,
                  "serial, cpu, v1 to v5, v4t, v1-emulated and the like, evolved, strips, or auto")
      ->capture_default_str();
  rotor.add_option("--precision", options->precision, "f32 or f64")->capture_default_str();
  rotor.add_flag("--fast", options->fast, "Start as fast as it goes");
  rotor.add_option("--size", options->size, "The window's size as WxH [the whole screen]")
      ->delimiter('x')
      ->check(CLI::Range(64, 16384));
  // This runs before any command does, so a misplaced flag is refused and not dropped in silence.
  rotor.parse_complete_callback([options, &console, &rotor] {
    if (rotor.get_subcommands().empty()) return run_window(*options, console);
    if (!rotor.parse_order().empty()) refuse("{} must come after the command", rotor.parse_order().front()->get_name());
  });
}

}  // namespace rotor::app
