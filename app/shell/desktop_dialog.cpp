#include "app/shell/desktop_dialog.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/shell/window.hpp"
#include "support/child_process.hpp"
#include "support/limited_run.hpp"
#include "support/text.hpp"

namespace rotor::app {
namespace {

// Both end with 1 if they are cancelled.
DesktopDialog::Answer ask_desktop(const std::string& start, const std::string& patterns, const std::stop_token& stop) {
  constexpr double a_day = 86'400;
  std::vector<std::vector<std::string>> commands{
      {"zenity", "--file-selection", "--title=Open in Rotor", "--filename=" + start,
       "--file-filter=Rotor's files | " + patterns},
      {"kdialog", "--title", "Open in Rotor", "--getopenfilename", start, patterns}};
  if (const char* const desktop = std::getenv("XDG_CURRENT_DESKTOP");
      desktop != nullptr && std::string_view(desktop) == "KDE")
    std::ranges::reverse(commands);
  for (const std::vector<std::string>& command : commands) {
    if (!ChildProcess::can_start({command[0], "--version"})) continue;
    const RunOutcome outcome =
        run_limited(command, std::filesystem::temp_directory_path(), {.seconds = a_day, .stop = stop});
    DesktopDialog::Answer answer{outcome.status <= 1 || outcome.timed_out};
    // Their toolkits' warnings come among the output.
    for (const std::string_view line : lines_of(outcome.output)) {
      if (outcome.status == 0 && line.starts_with('/')) answer.file = line;
    }
    return answer;
  }
  return {};
}

}  // namespace

bool DesktopDialog::has_desktop() { return std::getenv("XDG_CURRENT_DESKTOP") != nullptr; }

void DesktopDialog::show(const std::filesystem::path& folder, const std::vector<std::string>& extensions) {
  if (worker_.unfinished() > 0) return;
  worker_.post([this, start = absolute(folder) / "",
                patterns = fmt::format("*{}", fmt::join(extensions, " *"))](const std::stop_token& stop) {
    answer_.exchange(ask_desktop(start, patterns, stop));
    Window::wake();
  });
}

}  // namespace rotor::app
