#include "app/shell/settings.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include <simdutf.h>
#include "app/shell/settings_merge.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/host.hpp"
#include "support/json_file.hpp"

namespace rotor::app {

namespace {
namespace fs = std::filesystem;

const JsonFormat format{{"settings file"}};
constexpr std::size_t max_file_bytes = 16'000, max_recent_files = 8, max_recent_name_bytes = 300;

// Calls visit(key, member) for each stored setting.
template <class AnySettings, class Visit>
void for_each_setting(AnySettings& settings, Visit visit) {
  visit("colour_map", settings.colour_map);
  visit("dark", settings.dark);
  visit("export_folder", settings.export_folder);
  visit("recent_files", settings.recent_files);
  visit("show_tips", settings.show_tips);
  visit("show_trails", settings.show_trails);
  visit("ui_size", settings.ui_size);
}

void read(const JsonNode& node, bool& value) { value = node.boolean(); }
void read(const JsonNode& node, double& value) { value = node.number(); }
void read(const JsonNode& node, std::string& value) { value = node.text(max_file_bytes); }
void read(const JsonNode& node, std::vector<std::string>& values) {
  values = node.list(0, max_recent_files, [](const JsonNode& item) { return item.text(max_file_bytes); });
}

Settings parse(const std::string& text, Settings settings) {
  return format.read(text, "the settings", [&](const JsonNode& file) {
    for_each_setting(settings, [&](const char* key, auto& value) {
      if (file.has(key)) read(file[key], value);
    });
    settings.ui_size = std::clamp(settings.ui_size, Settings::min_ui_size, Settings::max_ui_size);
    return settings;
  });
}

nlohmann::ordered_json to_json(const Settings& settings) {
  nlohmann::ordered_json file;
  for_each_setting(settings, [&](const char* key, const auto& value) { file[key] = value; });
  return file;
}

// Other programs that want it wait. On a file system without locks it does nothing.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(descriptor_, LOCK_EX);
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() { close(descriptor_); }

 private:
  int descriptor_;
};

}  // namespace

void Settings::add_recent_file(const fs::path& file) {
  const std::string name = absolute(file).lexically_normal();
  // The settings file could not hold it.
  if (name.size() > max_recent_name_bytes || !simdutf::validate_utf8(name.data(), name.size())) return;
  std::erase(recent_files, name);
  recent_files.insert(recent_files.begin(), name);
  recent_files.resize(std::min(recent_files.size(), max_recent_files));
}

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
  fs::create_directories(settings_path().parent_path());
  replace_file(settings_path(), format.write(to_json(settings), 2));
}

void save_changes(const Settings& settings, const Settings& before) {
  fs::create_directories(settings_path().parent_path());
  const FolderLock lock(settings_path().parent_path());
  nlohmann::ordered_json file = to_json(load_settings().settings);
  const nlohmann::ordered_json earlier = to_json(before);
  for_each_setting(settings, [&](const char* key, const auto& value) {
    if (earlier[key] != value) file[key] = value;
  });
  save_settings(parse(format.write(file), settings));
}

}  // namespace rotor::app
