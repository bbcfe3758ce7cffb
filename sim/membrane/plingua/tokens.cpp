#include "sim/membrane/plingua/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/membrane/limits.hpp"

namespace rotor::membrane::plingua {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
bool is_letter(char c) { return c == '_' || (to_lower(c) >= 'a' && to_lower(c) <= 'z'); }

// Longest first, each with the spelling the parser knows.
constexpr std::pair<std::string_view, std::string_view> long_marks[] = {
    {"<-->", "<-->"}, {"<->", "<-->"}, {"-->", "-->"}, {"->", "-->"}, {"=<", "<="}, {"<=", "<="}, {">=", ">="},
    {"<>", "<>"},     {"==", "=="},    {"!=", "!="},   {"&&", "&&"},  {"||", "||"}, {"<<", "<<"}, {">>", ">>"},
    {"+=", "+="},     {"-=", "-="},    {"*=", "*="},   {"/=", "/="},  {"%=", "%="}, {"::", "::"}};
constexpr std::string_view short_marks = "()[]{}<>,;:'#*+-/%^=!?&|~.@";

class Scanner {
 public:
  explicit Scanner(const Source& source) : source_(source), text_(source.text()) {}

  Token next() {
    skip_blanks_and_comments();
    start_ = position_;
    if (position_ == text_.size()) return finish(TokenKind::End);
    if (is_letter(at(0)) || ((at(0) == '$' || at(0) == '@') && is_letter(at(1)))) return word();
    if (is_digit(at(0)) || (at(0) == '.' && is_digit(at(1)))) return number();
    return at(0) == '"' ? string() : mark();
  }

 private:
  char at(std::size_t ahead) const { return position_ + ahead < text_.size() ? text_[position_ + ahead] : '\0'; }

  Token finish(TokenKind kind) const {
    if (position_ - start_ > limits::name_length) {
      source_.refuse_at(start_, fmt::format("this is longer than the limit of {} characters", limits::name_length));
    }
    return {kind, static_cast<unsigned>(start_), text_.substr(start_, position_ - start_)};
  }

  void skip_blanks_and_comments() {
    while (true) {
      if (const std::size_t blank = source_.blank_at(position_)) {
        position_ += blank;
      } else if (at(0) == '/' && at(1) == '/') {
        position_ = source_.end_of_line(position_);
      } else if (at(0) == '/' && at(1) == '*') {
        const std::size_t end = text_.find("*/", position_ + 2);
        if (end == std::string_view::npos) source_.refuse_at(position_, "this comment is never closed");
        position_ = end + 2;
      } else {
        return;
      }
    }
  }

  Token word() {
    for (++position_; is_letter(at(0)) || is_digit(at(0));) ++position_;
    return finish(text_[start_] == '@' ? TokenKind::Directive : TokenKind::Name);
  }

  Token number() {
    const auto digits_after = [&](std::size_t skipped) {
      for (position_ += skipped; is_digit(at(0));) ++position_;
    };
    digits_after(0);
    if (at(0) == '.' && is_digit(at(1))) digits_after(1);
    const std::size_t marker = at(1) == '-' || at(1) == '+' ? 2 : 1;
    if (to_lower(at(0)) == 'e' && is_digit(at(marker))) digits_after(marker);
    return finish(TokenKind::Number);
  }

  Token string() {
    const std::size_t end = text_.find_first_of("\"\r\n", position_ + 1);
    if (end == std::string_view::npos || text_[end] != '"') source_.refuse_at(start_, "this string is never closed");
    position_ = end + 1;
    Token token = finish(TokenKind::String);
    token.text = token.text.substr(1, token.text.size() - 2);
    return token;
  }

  Token mark() {
    for (const auto& [written, meaning] : long_marks) {
      if (!text_.substr(position_).starts_with(written)) continue;
      position_ += written.size();
      return {TokenKind::Mark, static_cast<unsigned>(start_), meaning};
    }
    if (text_.substr(position_).starts_with("\xE2\x80\x99")) source_.refuse_at(start_, "write ' for this curly quote");
    if (short_marks.find(at(0)) == std::string_view::npos) {
      source_.refuse_at(start_, "this character may appear only in a comment");
    }
    ++position_;
    return finish(TokenKind::Mark);
  }

  const Source& source_;
  std::string_view text_;
  std::size_t start_ = 0;
  std::size_t position_ = 0;
};

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), to_lower);
  return lower;
}

Tokens::Tokens(const Source& source) : source_(source) {
  Scanner scanner(source);
  do {
    source.throw_if_cancelled();
    tokens_.push_back(scanner.next());
  } while (tokens_.back().kind != TokenKind::End);
}

bool Tokens::at(std::string_view text, std::size_t ahead) const {
  return !at(TokenKind::String, ahead) && std::ranges::equal(peek(ahead).text, text, {}, to_lower);
}

bool Tokens::at_any(std::initializer_list<std::string_view> texts, std::size_t ahead) const {
  return std::ranges::any_of(texts, [&](std::string_view text) { return at(text, ahead); });
}

const Token& Tokens::take() {
  source_.throw_if_cancelled();
  const Token& token = peek();
  if (token.kind != TokenKind::End) ++next_;
  return token;
}

bool Tokens::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

void Tokens::expect(std::string_view text) {
  if (!accept(text)) expected(text == "'" ? "' and a label" : fmt::format("'{}'", text));
}

const Token& Tokens::expect(TokenKind kind, std::string_view what) {
  if (!at(kind)) expected(what);
  return take();
}

void Tokens::expected(std::string_view what) const {
  // The parser gives up at the comma of "0,5", or just after it.
  const std::size_t comma = peek().offset - (at(TokenKind::Number) && peek().offset > 0 ? 1 : 0);
  const std::string_view around = comma > 0 ? source_.text().substr(comma - 1, 3) : "";
  if (around.size() == 3 && is_digit(around[0]) && around[1] == ',' && is_digit(around[2])) {
    source_.refuse_at(comma, "a number cannot hold a comma; write 0.5 or 1000");
  }
  const std::string found = at(TokenKind::End) ? "the end of the file" : fmt::format("'{}'", printable(peek().text));
  refuse_here(fmt::format("expected {}, found {}", what, found));
}

}  // namespace rotor::membrane::plingua
