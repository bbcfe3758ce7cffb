#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace rotor::app {

// What lasts between runs.
struct Settings {
  static constexpr double min_ui_size = 0.6, max_ui_size = 1.6;

  bool dark = true;
  double ui_size = 1;
  std::string colour_map;
  std::string export_folder;
  bool show_tips = true;
  bool show_trails = true;
  std::vector<std::string> recent_files;  // the latest first

  void add_recent_file(const std::filesystem::path& file);

  bool operator==(const Settings&) const = default;
};

struct LoadedSettings {
  Settings settings;
  std::string complaint;  // if the file was damaged
};

std::filesystem::path settings_path();
// Never throws. A file that cannot be used is set aside under another name, and the defaults apply.
LoadedSettings load_settings();
void save_settings(const Settings& settings);

}  // namespace rotor::app
