#pragma once

#include "support/file_watcher.hpp"

namespace rotor::app::heart {

// The file that the running scenario came from, if it came from one.
class ScenarioWatcher {
 public:
  void watch(const std::filesystem::path& file) { watcher_ = FileWatcher({file_ = absolute(file)}); }
  const std::filesystem::path& file() const { return file_; }
  bool was_saved() { return !file_.empty() && watcher_.changed(); }

 private:
  std::filesystem::path file_;
  FileWatcher watcher_;
};

}  // namespace rotor::app::heart
