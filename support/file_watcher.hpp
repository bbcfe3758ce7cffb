#pragma once

#include <filesystem>
#include <utility>
#include <vector>

#include "support/stopwatch.hpp"

namespace rotor {

// Tells when one of some files has been saved again.
class FileWatcher {
 public:
  FileWatcher() = default;
  explicit FileWatcher(std::vector<std::filesystem::path> files) : files_(std::move(files)) {}

  // Once for each save. Editors save in several moves, so a change counts when it has stood for two looks.
  bool changed() {
    if (since_look_.seconds() < 0.15) return false;
    since_look_.restart();
    const Times now = times();
    return std::exchange(seen_, now) == now && std::exchange(reported_, now) != now;
  }

 private:
  using Times = std::vector<std::filesystem::file_time_type>;

  Times times() const {
    Times all;
    std::error_code missing;
    for (const std::filesystem::path& file : files_) all.push_back(std::filesystem::last_write_time(file, missing));
    return all;
  }

  std::vector<std::filesystem::path> files_;
  Times reported_ = times(), seen_ = reported_;
  Stopwatch since_look_;
};

}  // namespace rotor
