#pragma once

#include <fmt/format.h>

#include <string_view>

#include "app/commands/commands.hpp"
#include "support/stopwatch.hpp"

namespace rotor::app {

// One line of progress on a terminal, wiped at the end. Short work and redirected output show nothing.
class TerminalProgress {
 public:
  explicit TerminalProgress(const Console& console) : console_(console) {}
  TerminalProgress(const TerminalProgress&) = delete;
  TerminalProgress& operator=(const TerminalProgress&) = delete;
  ~TerminalProgress() {
    if (shown_) console_.err << "\r\033[K" << std::flush;
  }

  void show(std::string_view text) {
    if (!console_.err_is_terminal || since_shown_.seconds() < 0.25) return;
    console_.err << "\r\033[K" << text << std::flush;
    shown_ = true;
    since_shown_.restart();
  }
  void show(double fraction, std::string_view text) { show(fmt::format("{:3.0f}%  {}", 100 * fraction, text)); }

 private:
  const Console& console_;
  Stopwatch since_shown_;
  bool shown_ = false;
};

}  // namespace rotor::app
