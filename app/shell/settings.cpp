#include "app/shell/settings.hpp"

#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/host.hpp"

namespace rotor::app {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, dark, ui_size, colour_map, export_folder, show_tips, show_trails)

namespace {
namespace fs = std::filesystem;

constexpr int format_version = 1;
constexpr std::size_t max_file_bytes = 16'000;

Settings parse(const std::string& text, const Settings& defaults) {
  const nlohmann::json file = nlohmann::json::parse(text);
  if (file.at("version") != format_version) refuse("another version wrote it");
  nlohmann::json merged = defaults;
  merged.update(file);
  Settings settings = merged;
  settings.ui_size = std::clamp(settings.ui_size, Settings::min_ui_size, Settings::max_ui_size);
  return settings;
}

}  // namespace

fs::path settings_path() {
  return folder_from("XDG_CONFIG_HOME", folder_from("HOME", ".") / ".config") / "rotor" / "settings.json";
}

LoadedSettings load_settings() {
  const Settings defaults{.export_folder = folder_from("HOME", ".") / "Rotor"};
  const fs::path path = settings_path();
  std::error_code ignored;
  if (!fs::exists(path, ignored)) return {defaults};
  try {
    return {parse(read_file(path, max_file_bytes), defaults)};
  } catch (const std::exception&) {
    fs::path aside;
    for (int number = 1; aside.empty() || fs::exists(aside, ignored); ++number)
      aside = fmt::format("{}.unread-{}", path.string(), number);
    fs::rename(path, aside, ignored);
    return {defaults, fmt::format("The settings could not be read, so the defaults apply. The file is kept as {}",
                                  aside.string())};
  }
}

void save_settings(const Settings& settings) {
  nlohmann::json file = settings;
  file["version"] = format_version;
  fs::create_directories(settings_path().parent_path());
  replace_file(settings_path(), file.dump(2) + '\n');
}

}  // namespace rotor::app
