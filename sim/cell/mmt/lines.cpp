#include "sim/cell/mmt/lines.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "sim/cell/model.hpp"
#include "support/text.hpp"

namespace rotor::cell::mmt {
namespace {

constexpr std::string_view triple_quote = R"(""")";
constexpr int tab_width = 8;

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool continues_character(char c) { return (c & 0xC0) == 0x80; }

// 0 if the text does not start with one.
std::size_t name_length(std::string_view text) {
  if (text.empty() || !is_letter(text[0])) return 0;
  return std::ranges::find_if_not(text, [](char c) { return is_letter(c) || is_digit(c) || c == '_'; }) - text.begin();
}

// Short, and safe to print on a terminal.
std::string excerpt(std::string_view text, std::size_t longest) {
  std::size_t length = std::min(text.size(), longest);
  while (length > 0 && length < text.size() && continues_character(text[length])) --length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return length < text.size() ? shown + "..." : shown;
}

class LineReader {
 public:
  explicit LineReader(const Source& source) : source_(source), rest_(source.text) {}

  std::vector<Line> read() {
    std::vector<Line> lines;
    while (!rest_.empty()) {
      skip_block_comment();
      Line line{.number = number_, .indent = take_indent()};
      if (code().empty() || code() == "\\") {
        skip_line();
        continue;
      }
      if (rest_.starts_with("[[")) {
        line.section = take_section();
        if (line.section == "script") break;
      } else if (const std::size_t length = key_length(); length != 0) {
        line.key = take(length);
        line.text = take_text();
      } else {
        take_tokens(line);
      }
      lines.push_back(std::move(line));
    }
    return lines;
  }

 private:
  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    number_ += static_cast<int>(std::ranges::count(taken, '\n'));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  void skip_line() {
    take(rest_.find('\n'));
    take(1);
  }
  // What is left of this physical line, without its comment.
  std::string_view code() const { return trimmed(rest_.substr(0, rest_.find_first_of("#\n"))); }

  // At the start of a line. What follows the closing quotes counts as a line.
  void skip_block_comment() {
    if (rest_.starts_with(triple_quote)) take_quoted();
  }
  // To the line that continues this one. Comments may lie between them.
  void skip_to_continuation() {
    do {
      skip_line();
      skip_block_comment();
    } while (code().empty() && rest_.substr(0, rest_.find('\n')).find('#') != std::string_view::npos);
  }

  int take_indent() {
    int indent = 0;
    for (const char c : take(rest_.find_first_not_of(" \t")))
      indent = c == '\t' ? (indent / tab_width + 1) * tab_width : indent + 1;
    return indent;
  }

  std::string_view take_section() {
    const std::string_view header = code();
    if (header != "[[model]]" && header != "[[protocol]]" && header != "[[script]]")
      source_.fail(number_, "a section starts with [[model]], [[protocol]] or [[script]], alone on its line");
    skip_line();
    return header.substr(2, header.size() - 4);
  }

  // Of the "a:b" in "a:b: text".
  std::size_t key_length() const {
    std::size_t after_colon = 0;
    while (const std::size_t length = name_length(rest_.substr(after_colon))) {
      if (!rest_.substr(after_colon + length).starts_with(':')) break;
      after_colon += length + 1;
    }
    return after_colon == 0 ? 0 : after_colon - 1;
  }

  std::string_view take_quoted() {
    const std::size_t end = rest_.find(triple_quote, triple_quote.size());
    if (end == std::string_view::npos) source_.fail(number_, "this {} is never closed", triple_quote);
    return take(end + triple_quote.size()).substr(triple_quote.size(), end - triple_quote.size());
  }

  // From a colon on.
  std::string take_text() {
    take(1);
    take_indent();
    std::string text;
    if (rest_.starts_with(triple_quote)) {
      for (const std::string_view part : lines_of(take_quoted())) text.append(trimmed(part)).append(" ");
      skip_line();
    } else {
      for (; code().ends_with('\\'); skip_to_continuation())
        text.append(trimmed(code().substr(0, code().size() - 1))).append(" ");
      text.append(code());
      skip_line();
    }
    return std::string(trimmed(text));
  }

  void take_tokens(Line& line) {
    std::vector<int> open_parentheses;  // their lines
    while (true) {
      take_indent();
      if (rest_.empty() || rest_[0] == '#' || rest_[0] == '\n') {
        skip_line();
        if (open_parentheses.empty() || rest_.empty()) break;
        skip_block_comment();
      } else if (rest_[0] == '\\' && code() == "\\") {
        skip_to_continuation();
      } else if (rest_[0] == ':' || rest_.starts_with("[[")) {
        if (!open_parentheses.empty()) break;
        if (rest_[0] != ':') source_.fail(number_, "a section's header stands alone on its line");
        line.text = take_text();
        break;
      } else {
        const Token& token = line.tokens.emplace_back(take_token());
        if (token.is("(")) open_parentheses.push_back(number_);
        if (open_parentheses.empty()) continue;
        if (token.is(")")) open_parentheses.pop_back();
        if (token.is("=")) break;
      }
    }
    if (!open_parentheses.empty()) source_.fail(open_parentheses.back(), "a '(' on this line is never closed");
  }

  Token take_token() {
    if (std::size_t length = name_length(rest_); length != 0) {
      if (rest_.substr(length).starts_with('.')) {
        if (const std::size_t second = name_length(rest_.substr(length + 1)); second != 0) length += 1 + second;
      }
      return {Token::Kind::name, take(length), number_};
    }
    if (is_digit(rest_[0]) || (rest_[0] == '.' && rest_.size() > 1 && is_digit(rest_[1]))) {
      double value = 0;
      const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
      const std::string_view text = take(end - rest_.begin());
      const bool underflows = text.find('-') != std::string_view::npos;
      if (error != std::errc() && !underflows)
        source_.fail(number_, "the number {} is out of range", excerpt(text, 40));
      return {Token::Kind::number, text, number_, value};
    }
    if (rest_[0] == '[') {
      const std::size_t end = rest_.find_first_of("]\n");
      if (end == std::string_view::npos || rest_[end] != ']') source_.fail(number_, "this '[' is never closed");
      return {Token::Kind::brackets, trimmed(take(end + 1).substr(1, end - 1)), number_};
    }
    if (rest_.starts_with("**")) source_.fail(number_, "a power is written with ^, not **");
    for (const std::string_view symbol :
         {"==", "!=", "<=", ">=", "//", "+", "-", "*", "/", "%", "^", "<", ">", "=", "(", ")", ","}) {
      if (rest_.starts_with(symbol)) return {Token::Kind::symbol, take(symbol.size()), number_};
    }
    const auto byte = static_cast<unsigned char>(rest_[0]);
    if (byte > ' ' && byte < 0x7F) source_.fail(number_, "'{}' has no meaning here", rest_[0]);
    source_.fail(number_, "equations are written in ASCII, but here is the byte 0x{:02X}", byte);
  }

  const Source& source_;
  std::string_view rest_;
  int number_ = 1;
};

}  // namespace

void Source::throw_error(int line, std::string_view message) const {
  const std::vector<std::string_view> lines = lines_of(text);
  line = std::clamp(line, 1, std::max(1, static_cast<int>(lines.size())));
  const std::string quote = lines.empty() ? "" : "\n    " + excerpt(trimmed(lines[line - 1]), 160);
  throw ModelError(fmt::format("{}:{}: {}{}", file_name, line, excerpt(message, 400), quote), line);
}

std::string Token::quoted() const {
  if (kind == Kind::end) return "the end of the line";
  return kind == Kind::brackets ? fmt::format("'[{}]'", excerpt(text, 40)) : fmt::format("'{}'", excerpt(text, 40));
}

std::vector<Line> read_lines(const Source& source) { return LineReader(source).read(); }

bool is_name(std::string_view text) { return !text.empty() && name_length(text) == text.size(); }

bool is_reserved(std::string_view name) {
  constexpr std::array words{"and", "or", "not", "in", "use", "as", "bind", "label", "infinity", "nan"};
  return std::ranges::find(words, name) != words.end();
}

TokenStream::TokenStream(const Source& source, const Line& line)
    : source_(source), tokens_(line.tokens), end_{.line = tokens_.empty() ? line.number : tokens_.back().line} {}

const Token& TokenStream::peek(std::size_t ahead) const {
  return next_ + ahead < tokens_.size() ? tokens_[next_ + ahead] : end_;
}

const Token& TokenStream::take() { return next_ < tokens_.size() ? tokens_[next_++] : end_; }

bool TokenStream::take_if(std::string_view word) {
  if (!peek().is(word)) return false;
  take();
  return true;
}

void TokenStream::expect(std::string_view word) {
  if (!take_if(word)) fail_expecting(fmt::format("'{}'", word));
}

const Token& TokenStream::expect(Token::Kind kind, std::string_view what) {
  if (peek().kind != kind) fail_expecting(what);
  return take();
}

const Token& TokenStream::expect_name(bool dotted) {
  const Token& token = peek();
  if (token.kind != Token::Kind::name || is_name(token.text) == dotted)
    fail_expecting(dotted ? "a name of the form component.variable" : "a name");
  if (is_reserved(token.text)) source_.fail(token.line, "{} is a reserved word, and cannot be a name", token.quoted());
  return take();
}

void TokenStream::fail_expecting(std::string_view what) const {
  source_.fail(peek().line, "expected {}, but found {}", what, peek().quoted());
}

}  // namespace rotor::cell::mmt
