#include "app/lecture/lecture_file.hpp"

#include "sim/gpu/device.hpp"
#include "support/embedded.hpp"
#include "support/files.hpp"
#include "support/toml_text.hpp"

namespace rotor::app::lecture {
namespace {

const FileFormat<toml::table> lecture_format{"lecture"};
constexpr double largest_number = 1e300, latest_position = 1e9;

void read_value(TableReader& table, const char* key, bool& value) { value = table.flag(key); }
void read_value(TableReader& table, const char* key, double& value) {
  table.number(key, value, -largest_number, largest_number);
}
void read_value(TableReader& table, const char* key, std::string& value) { table.text(key, value, max_lecture_bytes); }

void read_value(TableReader& table, const char* key, Numbers& values) {
  values = table.numbers(key);
  if (values.empty() || !std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
    table.fail_at(key, fmt::format("{} must be a list of numbers in [ ]", key));
}

void read_value(TableReader& table, const char* key, Texts& values) {
  values = table.texts(key);
  if (values.empty()) table.fail_at(key, fmt::format("{} must be a list of texts in [ ]", key));
}

// TOML takes a.b = 1 for a table, so the parts of a name may come one by one.
void read_value(TableReader& table, const char* key, Table& values, const std::string& prefix = "") {
  table.table(key, [&](TableReader& inner) {
    for (const std::string& name : inner.keys()) {
      inner.has_table(name.c_str()) ? read_value(inner, name.c_str(), values, prefix + name + ".")
                                    : read_value(inner, name.c_str(), values[prefix + name]);
    }
  });
}

std::optional<double> read_position(TableReader& table, const char* key) {
  if (!table.has(key)) return std::nullopt;
  double position = HUGE_VAL;
  std::string word = "end";
  table.has_text(key) ? table.text(key, word) : table.number(key, position, 0, latest_position);
  if (word != "end") table.fail_at(key, fmt::format(R"({} must be a number or "end")", key));
  return position;
}

std::filesystem::path read_file_to_open(TableReader& table, const std::filesystem::path& folder,
                                        const CuedPanel& panel) {
  std::string name;
  table.text("open", name, max_toml_line_bytes);
  const std::filesystem::path file = folder / name;
  if (std::error_code ignored; !is_regular_file(file, ignored))
    table.fail_at("open", "there is no file " + file.string());
  const std::string extension = lower_case_extension(file);
  const bool is_websnapse = extension == ".json" && std::ranges::count(panel.extensions, ".pli") != 0;
  if (std::ranges::count(panel.extensions, extension) == 0 && !is_websnapse)
    table.fail_at("open", fmt::format("the panel {} opens {} files", panel.name, fmt::join(panel.extensions, ", ")));
  return file;
}

void read_keys(TableReader& table, const CuedPanel& panel, Cue& cue) {
  for (const Key& key : panel.controls.keys) {
    const char* const name = key.name.c_str();
    if (!table.has(name)) continue;
    Value& value = cue.values[name] = key.type;
    std::visit([&](auto& typed) { read_value(table, name, typed); }, value);
    try {
      key.check(value);
    } catch (const InputError& error) {
      table.fail_at(name, fmt::format("{}: {}", name, error.what()));
    }
    if (key.role == Role::start && std::exchange(cue.starts_run, true))
      table.fail_at(name, fmt::format("this cue starts something else already, so it cannot have {} too", name));
    cue.changes_run |= key.role == Role::setup || key.role == Role::event;
  }
}

// `name` is that of the panel of the cue before, and becomes this one's.
Cue read_cue(TableReader& table, const std::filesystem::path& folder, std::span<const CuedPanel> panels,
             std::string& name) {
  table.text("panel", name);
  const auto panel = std::ranges::find(panels, name, &CuedPanel::name);
  if (panel == panels.end()) {
    Texts names;
    std::ranges::transform(panels, std::back_inserter(names), &CuedPanel::name);
    table.fail_at("panel", fmt::format("there is no panel '{}'; choose from {}", name, fmt::join(names, ", ")));
  }
  Cue cue{.panel = static_cast<std::size_t>(panel - panels.begin()), .starts_run = table.has("open")};
  table.text("caption", cue.caption, max_caption_bytes);
  if (table.has("open")) cue.file = read_file_to_open(table, folder, *panel);
  read_keys(table, *panel, cue);
  if (panel->controls.playback.go_to) {
    cue.at = read_position(table, "at");
    cue.until = read_position(table, "until");
    cue.plays = table.flag("play");
  }
  if (cue.until && cue.until < cue.at) table.fail_at("until", "until must not be before at");
  cue.changes_run |= cue.starts_run || cue.at || cue.until || cue.plays;
  return cue;
}

bool is_for_this_computer(TableReader& table) {
  const std::string here = gpu::device().available() ? "gpu" : "cpu";
  std::string only = here;
  table.text("only", only);
  if (only != "gpu" && only != "cpu") table.fail_at("only", R"(only must be "gpu" or "cpu")");
  return only == here;
}

std::string value_to_toml(bool value) { return value ? "true" : "false"; }
std::string value_to_toml(double value) { return fmt::format("{:.{}g}", value, value == std::floor(value) ? 15 : 6); }
std::string value_to_toml(const std::string& text) {
  return text.size() > max_toml_line_bytes / 8 ? quoted_lines(text) : quoted_text(text);
}

template <class Item>
std::string value_to_toml(const std::vector<Item>& items) {
  Texts parts;
  for (const Item& item : items) parts.push_back(value_to_toml(item));
  return fmt::format("[{}]", fmt::join(parts, ", "));
}

std::string value_to_toml(const Table& table) {
  Texts parts;
  for (const auto& [name, value] : table) parts.push_back(fmt::format("{} = {}", quoted_text(name), value));
  return fmt::format("{{ {} }}", fmt::join(parts, ", "));
}

}  // namespace

bool is_lecture_file(const std::filesystem::path& file) try {
  constexpr std::size_t largest_toml = 4'000'000;
  const auto begins_cue = [](std::string_view line) {
    std::string letters(line.substr(0, 40));
    std::erase_if(letters, [](char letter) { return letter == ' ' || letter == '\t'; });
    return letters.starts_with("[[cue]]");
  };
  return lower_case_extension(file) == ".toml" &&
         std::ranges::any_of(lines_of(without_bom(read_file(file, largest_toml))), begins_cue);
} catch (const InputError&) {
  return false;
}

LectureFile parse_lecture(std::string_view text, const std::string& origin, const std::filesystem::path& folder,
                          std::span<const CuedPanel> panels) {
  if (text.size() > max_lecture_bytes) refuse("{}: a lecture may have at most {} bytes", origin, max_lecture_bytes);
  const toml::table document = parse_toml(text, origin, lecture_format);
  TableReader file(document, origin);
  int version = 0;
  file.number("version", version, 1, lecture_format.version());
  LectureFile lecture{"Lecture"};
  file.text("title", lecture.title);
  std::string panel = panels.front().name;
  file.tables("cue", max_cues, [&](TableReader& table) {
    Cue cue = read_cue(table, folder, panels, panel);
    if (is_for_this_computer(table)) lecture.cues.push_back(std::move(cue));
  });
  file.refuse_unknown_keys();
  if (lecture.cues.empty()) file.fail_at("cue", "it has no cue for this computer");
  return lecture;
}

std::string empty_lecture(const std::string& title) {
  return fmt::format("version = {}\ntitle = {}\n", lecture_format.version(), quoted_text(title));
}

std::string cue_to_toml(const Cue& cue, const CuedPanel& panel) {
  std::string toml =
      fmt::format("\n[[cue]]\npanel = {}\ncaption = {}\n", quoted_text(panel.name), quoted_text(cue.caption));
  if (!cue.file.empty()) toml += fmt::format("open = {}\n", quoted_text(cue.file));
  for (const Key& key : panel.controls.keys) {
    if (!cue.values.contains(key.name)) continue;
    toml += fmt::format("{} = {}\n", key.name,
                        std::visit([](const auto& value) { return value_to_toml(value); }, cue.values.at(key.name)));
  }
  if (cue.at) toml += fmt::format("at = {}\n", value_to_toml(*cue.at));
  return cue.plays ? toml + "play = true\n" : toml;
}

const std::vector<BuiltInLecture>& built_in_lectures() {
  static const std::vector<BuiltInLecture> lectures = [] {
    std::vector<BuiltInLecture> all;
    for (const char* name :
         {"waves", "restitution", "ventricle", "kernels", "bugs", "membranes", "neurons", "evolution", "dataflow"}) {
      const std::string_view text = embedded(fmt::format("assets/lectures/{}.toml", name));
      all.push_back({name, toml::parse(text)["title"].value_or(std::string()), text});
    }
    return all;
  }();
  return lectures;
}

}  // namespace rotor::app::lecture
