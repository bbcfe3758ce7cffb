#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace rotor::check {

// A name, a number, a quoted literal or one character of punctuation. Its text is a view of the source.
struct Token {
  std::string_view text;
  int line = 0;

  bool is_name() const;
  bool operator==(std::string_view other) const { return text == other; }
};
using Tokens = std::span<const Token>;

// Of C++ source, without its comments and its lines for the preprocessor. A #pragma is one token.
std::vector<Token> tokenize(std::string_view source, int first_line = 1);

// The position of the bracket that closes the one at `open`, or the number of tokens if none does.
std::size_t closing_bracket(Tokens tokens, std::size_t open);
// The parts between the separators that lie in no brackets.
std::vector<Tokens> split(Tokens tokens, std::string_view separator);
// The source from the first token to the last.
std::string_view text_of(Tokens tokens);

}  // namespace rotor::check
