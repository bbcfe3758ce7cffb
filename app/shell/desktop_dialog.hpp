#pragma once

#include <filesystem>
#include <optional>

#include "support/synchronized.hpp"
#include "support/worker.hpp"

namespace rotor::app {

// The desktop's own dialog for opening a file. It is another program, so the simulation goes on behind it.
class DesktopDialog {
 public:
  struct Answer {
    bool was_shown = false;
    std::optional<std::filesystem::path> file;
  };

  static bool has_desktop();
  // Does nothing while one is open.
  void show(const std::filesystem::path& folder, const std::vector<std::string>& extensions);
  std::optional<Answer> take_answer() { return answer_.exchange(std::nullopt); }

 private:
  Synchronized<std::optional<Answer>> answer_;
  Worker worker_{[this](const std::string&) { answer_.exchange(Answer{}); }};
};

}  // namespace rotor::app
