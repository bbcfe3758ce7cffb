#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace rotor::app {

// Browses folders for a file with one of the given extensions, or takes a typed path.
class OpenDialog {
 public:
  void show(const std::filesystem::path& first_folder, std::vector<std::string> extensions);
  // Returns the file in the frame in which it is chosen.
  // With `upload`, a button calls that to ask for a file of the presenter's own computer.
  std::optional<std::filesystem::path> draw(const std::function<void()>& upload);

 private:
  struct Entry {
    bool is_file;
    std::string name;

    auto operator<=>(const Entry&) const = default;
  };

  void enter(const std::filesystem::path& folder);
  std::optional<std::filesystem::path> draw_entries();

  bool opening_ = false;
  bool wants_focus_ = false;
  std::vector<std::string> extensions_;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
  std::string typed_;
};

}  // namespace rotor::app
