#include "sim/cardiac/files/scenario_file.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <sstream>

#include "sim/cardiac/tissue/readings.hpp"
#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/file_format.hpp"
#include "support/files.hpp"

namespace rotor::cardiac {
namespace {

const FileFormat<toml::table> format{"scenario"};
constexpr std::size_t max_file_bytes = 2'000'000;
constexpr std::size_t max_line_bytes = 1000;  // also bounds how deeply a dotted key can nest
constexpr std::size_t max_text_bytes = 400;

// Reads one table, and complains about keys that nobody asked for: a misspelt one must not pass in silence.
class TableReader {
 public:
  TableReader(const toml::node& node, const std::string& origin) : origin_(origin), table_(node.as_table()) {
    if (table_ == nullptr) fail(node, "a table is expected here");
  }

  [[noreturn]] void fail(const toml::node& node, const std::string& message) const {
    refuse("{}:{}:{}: {}", origin_, std::max(node.source().begin.line, 1U), std::max(node.source().begin.column, 1U),
           message);
  }
  [[noreturn]] void fail_at(const char* key, const std::string& message) const {
    fail(has(key) ? *table_->get(key) : *table_, message);
  }

  bool has(const char* key) const { return table_->contains(key); }

  template <class Number>
  void number(const char* key, Number& value, double low, double high) {
    const toml::node* node = find(key);
    if (node == nullptr) return;
    const std::optional<Number> read = node->is_number() ? node->value<Number>() : std::nullopt;
    if (!read || !(*read >= low && *read <= high)) {
      fail(*node, fmt::format("{} must be a {}number from {} to {}", key, std::is_integral_v<Number> ? "whole " : "",
                              low, high));
    }
    value = *read;
  }

  void text(const char* key, std::string& value) {
    const toml::node* node = find(key);
    if (node == nullptr) return;
    value = node->value_or("");
    if (!node->is_string() || value.size() > max_text_bytes) {
      fail(*node, fmt::format("{} must be text in quotes, of at most {} bytes", key, max_text_bytes));
    }
  }

  bool flag(const char* key) {
    const toml::node* node = find(key);
    if (node != nullptr && !node->is_boolean()) fail(*node, fmt::format("{} must be true or false", key));
    return node != nullptr && node->value_or(false);
  }

  Point point(const char* key) {
    const toml::node* node = find(key);
    const toml::array* pair = node != nullptr ? node->as_array() : nullptr;
    const auto part = [&](int i) { return (*pair)[i].is_number() ? (*pair)[i].value_or(-1.0) : -1.0; };
    const auto on_tissue = [](double at) { return at >= 0 && at <= 1; };
    if (pair == nullptr || pair->size() != 2 || !on_tissue(part(0)) || !on_tissue(part(1))) {
      fail_at(key, fmt::format("{} must be given as [x, y], each from 0 to 1", key));
    }
    return {part(0), part(1)};
  }

  template <class Read>
  void table(const char* key, Read read) {
    if (const toml::node* node = find(key)) read_table(*node, read);
  }

  template <class Read>
  void tables(const char* key, std::size_t most, Read read) {
    const toml::node* node = find(key);
    if (node == nullptr) return;
    const toml::array* list = node->as_array();
    if (list == nullptr) fail(*node, fmt::format("write [[{}]], with two brackets", key));
    if (list->size() > most) fail((*list)[most], fmt::format("there may be at most {} of [[{}]]", most, key));
    for (const toml::node& item : *list) read_table(item, read);
  }

  void refuse_unknown_keys() const {
    for (const auto& [key, node] : *table_) {
      if (!asked_.contains(key.str())) fail(node, fmt::format("the key '{}' has no meaning here", key.str()));
    }
  }

 private:
  const toml::node* find(const char* key) {
    asked_.insert(key);
    return table_->get(key);
  }

  template <class Read>
  void read_table(const toml::node& node, Read& read) const {
    TableReader inner(node, origin_);
    read(inner);
    inner.refuse_unknown_keys();
  }

  const std::string& origin_;
  const toml::table* table_;
  std::set<std::string_view> asked_;
};

Shape read_shape(TableReader& table) {
  Shape shape;
  table.number("radius", shape.radius, 1e-6, 2);
  if (table.has("centre")) {
    if (shape.radius == 0) table.fail_at("centre", "a disc needs a radius");
    return Shape::disc(table.point("centre"), shape.radius);
  }
  if (!table.has("from")) table.fail_at("from", "give centre and radius for a disc, or from and to for a box");
  shape.from = table.point("from");
  shape.to = table.point("to");
  if (shape.radius == 0 && (shape.from.x >= shape.to.x || shape.from.y >= shape.to.y)) {
    table.fail_at("to", "a box goes from its top left corner to its bottom right one");
  }
  return shape;
}

void read_start(TableReader& table, Scenario& scenario) {
  std::string kind = "crossed";
  table.text("kind", kind);
  if (kind != "crossed" && kind != "rest") table.fail_at("kind", R"(kind must be "crossed" or "rest")");
  scenario.start = kind == "rest" ? Scenario::Start::rest : Scenario::Start::crossed;
  table.number("r", scenario.start_r, 0, highest_start_r);
}

Scenario read_scenario(TableReader& file) {
  int version = 0;
  file.number("version", version, 1, format.version());
  Scenario scenario;
  file.text("title", scenario.title);
  file.text("watch", scenario.watch);
  file.text("try", scenario.try_this);
  file.number("n", scenario.n, min_grid_size, max_grid_size);
  file.number("length", scenario.length, 0.05, 100);
  file.number("duration", scenario.duration, 1e-3, 1e9);
  file.number("pace", scenario.pace, 0.1, 1e4);
  file.table("parameters", [&](TableReader& table) {
    for (const ParameterInfo& info : parameter_table) {
      table.number(info.name, scenario.parameters.*info.member, info.low, info.high);
    }
  });
  file.table("start", [&](TableReader& table) { read_start(table, scenario); });
  file.tables("scar", Scenario::max_scar_strokes,
              [&](TableReader& table) { scenario.scars.push_back({read_shape(table), table.flag("erase")}); });
  file.tables("stimulus", Scenario::max_stimuli, [&](TableReader& table) {
    Stimulus& stimulus = scenario.stimuli.emplace_back(Stimulus{read_shape(table)});
    table.number("at", stimulus.at, 0, 1e9);
    table.number("every", stimulus.every, Scenario::min_period, 1e9);
  });
  file.tables("probe", max_probes, [&](TableReader& table) { scenario.probes.push_back(table.point("centre")); });
  file.refuse_unknown_keys();
  return scenario;
}

void upgrade(toml::table& table, const std::string& origin) try {
  format.upgrade(table, table["version"].value<long long>());
} catch (const InputError& error) {
  const char* const advice = table["version"].is_number() ? "" : ": it has no line 'version = 1'";
  TableReader(table, origin).fail_at("version", error.what() + std::string(advice));
}

void check_line_lengths(std::string_view text, const std::string& origin) {
  for (int line = 1; !text.empty(); ++line) {
    const std::size_t length = std::min(text.find('\n'), text.size());
    if (length > max_line_bytes) refuse("{}:{}:1: a line may have at most {} bytes", origin, line, max_line_bytes);
    text.remove_prefix(std::min(length + 1, text.size()));
  }
}

std::string quoted_text(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value<std::string>(text), toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string shape_to_toml(const Shape& shape) {
  const auto& [from, to, radius] = shape;
  const std::string place = from == to ? fmt::format("centre = [{}, {}]\n", from.x, from.y)
                                       : fmt::format("from = [{}, {}]\nto = [{}, {}]\n", from.x, from.y, to.x, to.y);
  return radius == 0 ? place : place + fmt::format("radius = {}\n", radius);
}

}  // namespace

Scenario parse_scenario(std::string_view toml, const std::string& origin) {
  check_line_lengths(toml, origin);
  try {
    toml::table table = toml::parse(toml);
    upgrade(table, origin);
    TableReader file(table, origin);
    return read_scenario(file);
  } catch (const toml::parse_error& error) {
    refuse("{}:{}:{}: {}", origin, error.source().begin.line, error.source().begin.column, error.description());
  }
}

Scenario read_scenario_file(const std::filesystem::path& path) {
  return parse_scenario(read_file(path, max_file_bytes), path);
}

// Formatted here, for its order and its short numbers: lecturers edit these files.
std::string scenario_to_toml(const Scenario& s) {
  std::string toml = fmt::format("version = {}\ntitle = {}\nwatch = {}\ntry = {}\n", format.version(),
                                 quoted_text(s.title), quoted_text(s.watch), quoted_text(s.try_this));
  toml +=
      fmt::format("n = {}\nlength = {}\nduration = {}\npace = {}\n\n[parameters]\n", s.n, s.length, s.duration, s.pace);
  for (const ParameterInfo& info : parameter_table)
    toml += fmt::format("{} = {}\n", info.name, s.parameters.*info.member);
  toml += fmt::format("\n[start]\nkind = \"{}\"\nr = {}\n", s.start == Scenario::Start::rest ? "rest" : "crossed",
                      s.start_r);
  for (const ScarStroke& scar : s.scars) {
    toml += "\n[[scar]]\n" + shape_to_toml(scar.shape) + (scar.erase ? "erase = true\n" : "");
  }
  for (const Stimulus& stimulus : s.stimuli) {
    toml += "\n[[stimulus]]\n" + shape_to_toml(stimulus.shape) + fmt::format("at = {}\n", stimulus.at);
    if (stimulus.every != 0) toml += fmt::format("every = {}\n", stimulus.every);
  }
  for (const Point& probe : s.probes) toml += "\n[[probe]]\n" + shape_to_toml(Shape::disc(probe, 0));
  return toml;
}

std::span<const BuiltInScenario> built_in_scenarios() {
  static const std::vector<BuiltInScenario> scenarios = [] {
    std::vector<BuiltInScenario> all;
    for (const char* name : {"paced", "s1s2", "stable", "classic", "breakup", "defibrillation", "anchored", "scar"}) {
      const std::string path = fmt::format("assets/scenarios/{}.toml", name);
      all.push_back({name, parse_scenario(embedded(path), path)});
    }
    return all;
  }();
  return scenarios;
}

Scenario load_scenario(const std::string& name_or_path) {
  std::string names;
  for (const auto& [name, scenario] : built_in_scenarios()) {
    if (name == name_or_path) return scenario;
    names += (names.empty() ? "" : ", ") + name;
  }
  if (std::error_code ignored; !std::filesystem::exists(name_or_path, ignored)) {
    refuse("'{}' is neither a file nor a built-in scenario ({})", name_or_path, names);
  }
  return read_scenario_file(name_or_path);
}

Scenario load_scenario(const std::string& name_or_path, std::optional<long long> n) {
  Scenario scenario = load_scenario(name_or_path);
  check_grid_size(n.value_or(scenario.n));
  scenario.n = static_cast<int>(n.value_or(scenario.n));
  return scenario;
}

}  // namespace rotor::cardiac
