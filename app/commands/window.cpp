#include <fmt/ranges.h>

#include "app/commands/commands.hpp"
#include "app/panels/heart/heart_panel.hpp"
#include "app/panels/panels.hpp"
#include "app/shell/desktop_window.hpp"
#include "app/shell/headless/headless_window.hpp"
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
  std::optional<double> until;
  std::optional<std::string> lecture;
  int cue = 1;
  std::optional<std::pair<int, int>> size;
  bool is_headless = false;
  bool shares = false;
  serve::ServerOptions server;
};

cardiac::Session session_of(const WindowOptions& options) {
  const cardiac::Scenario scenario = cardiac::load_scenario(options.scenario, options.n);
  cardiac::Session session(scenario, {options.kernel, cardiac::parse_precision(options.precision)});
  session.pacer().set_full_speed(options.fast);
  session.pacer().stop_at = options.until;
  return session;
}

void run_frames(Application& application, const WindowOptions& options, const Console& console) {
  constexpr int frames_for_a_screenshot = 60;
  const int frames = options.frames.value_or(frames_for_a_screenshot);
  if (options.screenshot) check_writable(*options.screenshot);

  const auto is_ready = [&] {
    return !application.loading() && !application.lecture().is_preparing(application.panel().name());
  };
  while (!is_ready() && !application.window().closing()) application.frame();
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

std::unique_ptr<Window> window_of(const WindowOptions& options) {
  const auto size =
      options.size ? std::optional<WindowSize>({options.size->first, options.size->second}) : std::nullopt;
  if (!options.is_headless) return std::make_unique<DesktopWindow>(size);
  return std::make_unique<HeadlessWindow>(size.value_or(WindowSize{1920, 1080}), size.has_value());
}

void tell_addresses(const serve::Addresses& addresses, const Console& console) {
  console.out << fmt::format("Presenter: {}\nAudience:  {}\n", addresses.presenter, addresses.audience) << std::flush;
  console.err << fmt::format("rotor: on your own computer, run this and then open the presenter's address:\n  {}\n",
                             addresses.tunnel);
  if (!addresses.is_loopback)
    console.err
        << "rotor: warning: the traffic is not encrypted, so others on the network can read the pictures and the "
           "addresses. Present through the tunnel.\n";
  console.err << std::flush;
}

void run_window(const WindowOptions& options, const Console& console) {
  if (std::error_code ignored; options.file && !std::filesystem::exists(*options.file, ignored)) {
    refuse("'{}' is neither a command nor a file; see rotor --help", *options.file);
  }
  cardiac::Session session = session_of(options);
  Application application(window_of(options), all_panels(session));
  if (std::error_code ignored; std::filesystem::is_regular_file(options.scenario, ignored))
    dynamic_cast<heart::HeartPanel&>(application.panel()).heart().scenario_file.watch(options.scenario);
  if (options.file) application.open_and_wait(*options.file);
  if (options.lecture) application.lecture().open_built_in(*options.lecture);
  if (options.cue != 1) application.lecture().go_to(options.cue - 1);
  if (options.panel) application.show_panel(*options.panel);
  if (options.shares) tell_addresses(application.share(options.server), console);
  if (options.frames || options.screenshot) {
    run_frames(application, options, console);
    for (const std::string& error : application.finish()) console.err << "rotor: " << error << '\n';
    return;
  }
  application.run();
  if (const std::vector<std::string> errors = application.finish(); !errors.empty())
    throw std::runtime_error(fmt::format("{}", fmt::join(errors, "\nrotor: ")));
}

void add_window_options(CLI::App& command, WindowOptions& options) {
  command.add_option("FILE", options.file, "A lecture, scenario, saved state, model, VTK image or .cu file to open");
  command.add_option("--scenario", options.scenario, "A built-in name or a file")->capture_default_str();
  command.add_option("--lecture", options.lecture, "A built-in lecture's name");
  command.add_option("--cue", options.cue, "The lecture's cue to start at")->check(CLI::Range(1, 1'000'000));
  command.add_option("--panel", options.panel, "The panel to start on");
  command.add_option("--frames", options.frames, "Draw this many frames, report the speed and quit")
      ->check(CLI::Range(1, 100'000'000));
  add_output_file(command, "--screenshot", options.screenshot, "Save the last frame as this PNG");
  command.add_option("-n,--n", options.n, "Cells a side");
  command
      .add_option("--kernel", options.kernel,
                  "serial, cpu, v1 to v5, v4t, v1-emulated and the like, evolved, strips, or auto")
      ->capture_default_str();
  command.add_option("--precision", options.precision, "f32 or f64")->capture_default_str();
  command.add_flag("--fast", options.fast, "Start as fast as it goes");
  command.add_option("--until", options.until, "Pause the heart at this time")->check(CLI::Range(1e-9, 1e9));
  command
      .add_option("--size", options.size,
                  options.is_headless ? "The picture's size as WxH [the presenter's page]"
                                      : "The window's size as WxH [the whole screen]")
      ->delimiter('x')
      ->check(CLI::Range(64, 16384));

  CLI::Option* const share = options.is_headless ? nullptr
                                                 : command.add_flag("--share", options.shares,
                                                                    "Also show it in browsers, as rotor serve does");
  for (CLI::Option* const option :
       {command.add_option("--listen", options.server.listen, "The address to listen on; 0.0.0.0 is all")
            ->capture_default_str(),
        command.add_option("--port", options.server.port, "The port to listen on [a free one]")
            ->check(CLI::Range(0, 65535)),
        command.add_option("--audience-host", options.server.audience_host,
                           "NAME or NAME:PORT by which the audience comes, if that is another computer's")}) {
    if (share != nullptr) option->needs(share);
  }
}

}  // namespace

void add_serve_command(CLI::App& rotor, const Console& console) {
  const auto options = std::make_shared<WindowOptions>();
  options->is_headless = options->shares = true;
  CLI::App& serve = *rotor.add_subcommand("serve", "Run the window with no display, and show it in browsers");
  add_window_options(serve, *options);
  serve.callback([options, &console] { run_window(*options, console); });
}

void add_window_command(CLI::App& rotor, const Console& console) {
  const auto options = std::make_shared<WindowOptions>();
  add_window_options(rotor, *options);
  // This runs before any command does, so a misplaced flag is refused and not dropped in silence.
  rotor.parse_complete_callback([options, &console, &rotor] {
    if (rotor.get_subcommands().empty()) return run_window(*options, console);
    if (!rotor.parse_order().empty()) refuse("{} must come after the command", rotor.parse_order().front()->get_name());
  });
}

}  // namespace rotor::app
