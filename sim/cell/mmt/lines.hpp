#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Cuts a .mmt file into logical lines of tokens.
namespace rotor::cell::mmt {

// A file's text, with "\n" alone at the end of each line.
struct Source {
  std::string_view text;
  std::string_view file_name;

  // Throws a ModelError that quotes the line.
  template <class... Args>
  [[noreturn]] void fail(int line, fmt::format_string<Args...> message, Args&&... args) const {
    throw_error(line, fmt::format(message, std::forward<Args>(args)...));
  }
  [[noreturn]] void throw_error(int line, std::string_view message) const;
};

struct Token {
  // A name may have a dot in it. Brackets hold a unit or a component's name, and are not part of the text.
  enum class Kind { name, number, brackets, symbol, end };

  Kind kind = Kind::end;
  std::string_view text;  // within the source
  int line = 0;
  double value = 0;

  bool is(std::string_view word) const { return kind != Kind::brackets && text == word; }
  // For messages.
  std::string quoted() const;
};

struct Line {
  int number = 0;
  int indent = 0;
  std::string_view section;  // "model" for [[model]], which has nothing else
  std::string_view key;      // of meta data, which has no tokens
  std::vector<Token> tokens;
  std::optional<std::string> text;  // what follows a colon
};

// Up to the header of a script section, or the end.
std::vector<Line> read_lines(const Source& source);
bool is_name(std::string_view text);

// Goes through one line's tokens. After the last it gives one of the kind `end`.
class TokenStream {
 public:
  TokenStream(const Source& source, const Line& line);

  const Source& source() const { return source_; }
  const Token& peek(std::size_t ahead = 0) const;
  const Token& previous() const { return tokens_[next_ - 1]; }
  const Token& take();
  bool take_if(std::string_view word);
  void expect(std::string_view word);
  const Token& expect(Token::Kind kind, std::string_view what);
  // A name that is not reserved, with a dot or without as asked.
  const Token& expect_name(bool dotted);
  void expect_end() { expect(Token::Kind::end, "the end of the line"); }
  [[noreturn]] void fail_expecting(std::string_view what) const;

 private:
  const Source& source_;
  const std::vector<Token>& tokens_;
  Token end_;
  std::size_t next_ = 0;
};

bool is_reserved(std::string_view name);

}  // namespace rotor::cell::mmt
