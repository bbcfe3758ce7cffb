#pragma once

#include <filesystem>
#include <optional>

#include "app/panels/heart/heart.hpp"
#include "support/file_watcher.hpp"
#include "support/synchronized.hpp"
#include "support/worker.hpp"

namespace rotor::app::heart {

// Takes new equations, typed or saved to the model's file, to the running tissue. They are read and compiled in the
// background, and the wave goes on under the old ones until then, or if they are bad.
class ModelEditor {
 public:
  // Text that was refused, and why.
  struct Problem {
    std::string message;
    std::string text;
    int line = 0;  // 0 if none is to blame
  };

  explicit ModelEditor(Heart& heart) : heart_(heart) {}

  void apply(std::string text);
  // Once a frame, after the client has received.
  void update();
  // Applies the model's file if it has been saved since the last look, and returns whether it had.
  bool look_at_file();

  bool busy() const { return awaited_ > 0; }
  const std::optional<Problem>& problem() const { return problem_; }
  void dismiss_problem() { problem_.reset(); }

 private:
  void refuse_text(Problem problem);

  Heart& heart_;
  std::string title_;  // of the scenario that all this is about
  std::optional<Problem> problem_;
  int awaited_ = 0;

  std::filesystem::path file_;
  FileWatcher watcher_;

  // What the worker leaves for the window's thread to do.
  Synchronized<std::vector<std::function<void()>>> results_;
  Worker worker_{[this](const std::string& error) { heart_.services.notices.error(error); }};
};

}  // namespace rotor::app::heart
