#pragma once

#include <sstream>

#include "support/table_reader.hpp"

// Text as a TOML value, for files that are laid out for people to edit.
namespace rotor {

inline std::string quoted_text(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value<std::string>(text), toml::format_flags::allow_unicode_strings);
  return out.str();
}

// With its own line ends, and further ones where a line would pass the limit.
inline std::string quoted_lines(std::string_view text) {
  std::string out = "\"\"\"\n";
  std::size_t line_start = out.size();
  for (const unsigned char letter : text) {
    const bool continues_a_character = (letter & 0xc0) == 0x80;
    const bool breaks = out.size() - line_start > max_toml_line_bytes / 2 && !continues_a_character;
    if (breaks) line_start = (out += "\\\n").size();
    const bool is_control = (letter < ' ' && letter != '\n' && letter != '\t') || letter == 0x7f;
    if (is_control || (breaks && letter <= ' ')) {
      out += letter == '\r' ? "\\r" : fmt::format("\\u{:04x}", letter);
      continue;
    }
    if (letter == '"' || letter == '\\') out += '\\';
    out += static_cast<char>(letter);
    if (letter == '\n') line_start = out.size();
  }
  return out + R"(""")";
}

}  // namespace rotor
