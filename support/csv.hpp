#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "support/text.hpp"

namespace rotor {

// Text as one CSV field that a spreadsheet shows as text and never evaluates.
inline std::string csv_text(std::string_view text) {
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field.find_first_of(",\"\r\n") == std::string::npos ? field : '"' + field + '"';
}

// A line of texts and numbers. A number that was not measured, being NaN, leaves its field empty.
template <class... Fields>
std::string csv_line(const Fields&... fields) {
  const auto field = []<class Field>(const Field& value) {
    if constexpr (std::is_arithmetic_v<Field>) {
      return std::isnan(value) ? std::string() : fmt::format("{}", value);
    } else {
      return csv_text(value);
    }
  };
  std::string line = ((field(fields) + ',') + ...);
  line.back() = '\n';
  return line;
}

// The fields of one line, without their quotes and the spaces around them.
inline std::vector<std::string> csv_fields(std::string_view line) {
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"' && !(quoted && line.substr(i).starts_with(R"("")"))) {
      quoted = !quoted;
    } else if (line[i] == ',' && !quoted) {
      fields.emplace_back();
    } else {
      fields.back() += line[i] == '"' ? line[i++] : line[i];
    }
  }
  for (std::string& field : fields) field = std::string(trimmed(field));
  return fields;
}

}  // namespace rotor
