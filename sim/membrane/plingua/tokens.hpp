#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "sim/membrane/source.hpp"

namespace rotor::membrane::plingua {

enum class TokenKind : unsigned char { Name, Directive, Number, String, Mark, End };

struct Token {
  TokenKind kind = TokenKind::End;
  unsigned offset = 0;
  std::string_view text;  // "-->", "<-->" and "<=" also stand for their other spellings
};

std::string lower_case(std::string_view text);

// The tokens of a text, and a position among them. Keywords and directives match in any case.
class Tokens {
 public:
  explicit Tokens(const Source& source);

  const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }
  bool at(std::string_view text, std::size_t ahead = 0) const;
  bool at_any(std::initializer_list<std::string_view> texts, std::size_t ahead = 0) const;
  bool at(TokenKind kind, std::size_t ahead = 0) const { return peek(ahead).kind == kind; }

  std::size_t position() const { return next_; }
  void go_back_to(std::size_t position) { next_ = position; }

  const Token& take();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  const Token& expect(TokenKind kind, std::string_view what);

  [[noreturn]] void expected(std::string_view what) const;
  [[noreturn]] void refuse_here(std::string_view message) const { source_.refuse_at(peek().offset, message); }

 private:
  const Source& source_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
};

}  // namespace rotor::membrane::plingua
