#pragma once

#include <string_view>

#include "sim/emulator/ptx/syntax.hpp"

namespace rotor::emulator::ptx {

// Cuts PTX into words (names, directives, whole opcodes, numbers), quoted strings and single signs.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  // Empty at the end.
  std::string_view peek() const { return token_; }
  int line() const { return line_; }
  bool at_number() const;

  std::string_view take();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string_view take_name();
  Number take_number();
  int take_count();
  void skip_line();

  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] void fail_expecting(std::string_view wanted) const;

 private:
  void skip_blanks();
  void advance();

  std::string_view rest_;
  std::string_view token_;
  int line_ = 1;
};

}  // namespace rotor::emulator::ptx
