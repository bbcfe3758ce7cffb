#pragma once

#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "support/file_format.hpp"
#include "support/text.hpp"

namespace rotor {

inline constexpr std::size_t max_toml_line_bytes = 1000;  // also bounds how deeply a dotted key can nest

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

  std::vector<std::string> keys() const {
    std::vector<std::string> all;
    for (const auto& [key, node] : *table_) all.emplace_back(key.str());
    return all;
  }
  bool has_text(const char* key) const { return (*table_)[key].is_string(); }
  bool has_table(const char* key) const { return (*table_)[key].is_table(); }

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

  void text(const char* key, std::string& value, std::size_t max_text_bytes = 400) {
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

  // None unless it is a list of numbers.
  std::vector<double> numbers(const char* key) {
    const toml::node* node = find(key);
    std::vector<double> values;
    if (node == nullptr || !node->is_array()) return values;
    for (const toml::node& item : *node->as_array()) {
      if (!item.is_number()) return {};
      values.push_back(item.value<double>().value_or(NAN));
    }
    return values;
  }

  // None unless it is a list of texts.
  std::vector<std::string> texts(const char* key) {
    const toml::node* node = find(key);
    std::vector<std::string> values;
    if (node == nullptr || !node->is_homogeneous(toml::node_type::string) || !node->is_array()) return values;
    for (const toml::node& item : *node->as_array()) values.push_back(item.value_or(std::string()));
    return values;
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
  std::set<std::string, std::less<>> asked_;
};

// The file in the format's latest version. Throws InputError as "origin:line:column: what is wrong".
inline toml::table parse_toml(std::string_view text, const std::string& origin, const FileFormat<toml::table>& format) {
  for (int number = 1; const std::string_view line : lines_of(text)) {
    if (line.size() > max_toml_line_bytes)
      refuse("{}:{}:1: a line may have at most {} bytes", origin, number, max_toml_line_bytes);
    ++number;
  }
  toml::table table;
  try {
    table = toml::parse(text);
    format.upgrade(table, table["version"].value<long long>());
  } catch (const toml::parse_error& error) {
    refuse("{}:{}:{}: {}", origin, error.source().begin.line, error.source().begin.column, error.description());
  } catch (const InputError& error) {
    const std::string advice =
        table["version"].is_number() ? "" : fmt::format(": it has no line 'version = {}'", format.version());
    TableReader(table, origin).fail_at("version", error.what() + advice);
  }
  return table;
}

}  // namespace rotor
