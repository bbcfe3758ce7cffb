#include "sim/check/source/tokens.hpp"

#include <algorithm>
#include <cctype>

namespace rotor::check {
namespace {

bool is_in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// Of what begins the text: a comment, a directive or a token.
std::size_t length_of_first(std::string_view text) {
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  const char first = text.front();
  std::size_t end = 1;
  if (text.starts_with("//") || first == '#' || first == '"' || first == '\'') {
    const char last = first == '"' || first == '\'' ? first : '\n';
    for (; end < text.size() && text[end] != last && text[end] != '\n'; ++end) {
      if (text[end] == '\\') end += text.substr(end + 1).starts_with("\r\n") ? 2 : 1;
    }
    return std::min(end + (last == '\n' ? 0 : 1), text.size());
  }
  const bool number = std::isdigit(static_cast<unsigned char>(first)) != 0;
  while (is_in_word(first) && end < text.size() && (is_in_word(text[end]) || (number && text[end] == '.'))) ++end;
  return end;
}

int depth_change(const Token& token) {
  if (token == "(" || token == "[" || token == "{") return 1;
  return token == ")" || token == "]" || token == "}" ? -1 : 0;
}

}  // namespace

bool Token::is_name() const { return is_in_word(text.front()) && std::isdigit(text.front()) == 0; }

std::vector<Token> tokenize(std::string_view source, int first_line) {
  std::vector<Token> tokens;
  for (int line = first_line; !source.empty();) {
    const std::string_view text = source.substr(0, length_of_first(source));
    const bool blank = std::isspace(static_cast<unsigned char>(text.front())) != 0;
    if (!blank && (!text.starts_with('#') || text.starts_with("#pragma")) && !text.starts_with("//") &&
        !text.starts_with("/*"))
      tokens.push_back({text, line});
    line += static_cast<int>(std::ranges::count(text, '\n'));
    source.remove_prefix(text.size());
  }
  return tokens;
}

std::size_t closing_bracket(Tokens tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    depth += depth_change(tokens[i]);
    if (depth <= 0) return i;
  }
  return tokens.size();
}

std::vector<Tokens> split(Tokens tokens, std::string_view separator) {
  std::vector<Tokens> parts;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    depth += depth_change(tokens[i]);
    if (depth != 0 || tokens[i] != separator) continue;
    parts.push_back(tokens.subspan(start, i - start));
    start = i + 1;
  }
  parts.push_back(tokens.subspan(start));
  return parts;
}

std::string_view text_of(Tokens tokens) {
  return tokens.empty() ? std::string_view() : std::string_view(tokens.front().text.begin(), tokens.back().text.end());
}

}  // namespace rotor::check
