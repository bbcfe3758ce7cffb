#pragma once

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "support/error.hpp"

namespace rotor {

// A value in a file, which knows the way to itself and names it in every refusal.
class JsonNode {
 public:
  static constexpr std::size_t max_name_length = 120;  // bytes

  JsonNode(const nlohmann::json& value, std::string path) : value_(value), path_(std::move(path)) {}

  [[noreturn]] void fail(std::string_view fault) const { refuse("{} {}", path_.empty() ? "the file" : path_, fault); }

  bool is_null() const { return value_.is_null(); }
  bool has(const char* key) const { return value_.contains(key); }

  JsonNode operator[](const std::string& key) const {
    if (!value_.contains(key)) fail(fmt::format("has no \"{}\"", key));
    return {value_[key], path_.empty() ? key : path_ + "." + key};
  }

  template <class Read>
  auto list(int least, int most, Read read) const {
    if (!value_.is_array() || std::ssize(value_) < least || std::ssize(value_) > most) {
      fail(fmt::format("must be a list of {} to {} entries", least, most));
    }
    std::vector<decltype(read(*this))> items;
    items.reserve(value_.size());
    for (const nlohmann::json& item : value_)
      items.push_back(read(JsonNode(item, fmt::format("{}[{}]", path_, items.size()))));
    return items;
  }

  std::string text(std::size_t longest = max_name_length) const {
    if (!value_.is_string() || value_.get_ref<const std::string&>().size() > longest)
      fail(fmt::format("must be a text of at most {} bytes", longest));
    return value_;
  }

  // Names reach the terminal, which must not take them for commands.
  std::string name() const {
    std::string found = text();
    if (std::ranges::any_of(found, [](unsigned char letter) { return letter < ' '; }))
      fail("must hold no control characters");
    return found;
  }

  bool boolean() const {
    if (!value_.is_boolean()) fail("must be true or false");
    return value_;
  }

  std::uint64_t unsigned_whole() const {
    if (!value_.is_number_unsigned()) fail("must be a whole number, and not negative");
    return value_;
  }

  double number() const {
    if (!value_.is_number()) fail("must be a number");
    return value_;
  }

  double number(double low, double high) const {
    if (number() < low || number() > high) fail(fmt::format("must be from {} to {}, not {}", low, high, number()));
    return number();
  }

  long long whole(long long low, long long high) const {
    if (!value_.is_number_integer()) fail("must be a whole number");
    return static_cast<long long>(number(static_cast<double>(low), static_cast<double>(high)));
  }

  template <class T>
  int index_in(const std::vector<T>& items, const char* what) const {
    if (!value_.is_number_unsigned() || value_.get<std::size_t>() >= items.size())
      fail(fmt::format("must be the index of {}, of which there are {}", what, items.size()));
    return value_;
  }

  std::map<std::string, double> numbers() const {
    if (!value_.is_object()) fail("must be an object");
    std::map<std::string, double> found;
    for (const auto& [key, value] : value_.items()) found[key] = (*this)[key].number();
    return found;
  }

 private:
  const nlohmann::json& value_;
  std::string path_;
};

}  // namespace rotor
