#include "sim/emulator/ptx/lexer.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <limits>

#include "support/error.hpp"
#include "support/text.hpp"

namespace rotor::emulator::ptx {
namespace {

bool in_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$' || c == '%' || c == '.';
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

template <class T, class... Base>
bool read_whole(std::string_view text, T& value, Base... base) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc() && end == text.data() + text.size();
}

std::optional<Number> read_number(std::string_view text) {
  Number number;
  const int prefix = text.size() > 2 && text[0] == '0' ? std::tolower(text[1]) : 0;
  if (prefix == 'f' || prefix == 'd') {
    number.type = prefix == 'f' ? f32 : f64;
    return read_whole(text.substr(2), number.bits, 16) ? std::optional(number) : std::nullopt;
  }
  if (text.ends_with('U')) text.remove_suffix(1);
  const bool whole = prefix == 'x'   ? read_whole(text.substr(2), number.bits, 16)
                     : prefix == 'b' ? read_whole(text.substr(2), number.bits, 2)
                                     : read_whole(text, number.bits, text[0] == '0' ? 8 : 10);
  if (whole) return number;
  double value = 0;
  if (text.find_first_of(".eE") == std::string_view::npos || !read_whole(text, value)) return {};
  return Number{f64, std::bit_cast<std::uint64_t>(value)};
}

}  // namespace

std::uint64_t Number::bits_as(Type wanted) const {
  if (wanted == pred) return bits != 0 ? 1 : 0;
  if (!wanted.is_float() || wanted == type) return bits;
  const double value = type == f64   ? std::bit_cast<double>(bits)
                       : type == f32 ? double(std::bit_cast<float>(std::uint32_t(bits)))
                                     : double(std::int64_t(bits));
  return wanted == f64 ? std::bit_cast<std::uint64_t>(value) : std::bit_cast<std::uint32_t>(float(value));
}

Lexer::Lexer(std::string_view text) : rest_(text) {
  rest_ = without_bom(rest_);
  advance();
}

void Lexer::skip_blanks() {
  while (!rest_.empty()) {
    std::size_t length = 1;
    if (rest_.starts_with("//")) {
      length = std::min(rest_.find('\n'), rest_.size());
    } else if (rest_.starts_with("/*")) {
      length = std::min(rest_.find("*/", 2), rest_.size() - 2) + 2;
    } else if (std::isspace(static_cast<unsigned char>(rest_[0])) == 0) {
      return;
    }
    line_ += int(std::ranges::count(rest_.substr(0, length), '\n'));
    rest_.remove_prefix(length);
  }
}

void Lexer::advance() {
  skip_blanks();
  std::size_t length = rest_.empty() ? 0 : 1;
  if (rest_.starts_with('"')) {
    length = rest_.find_first_of("\"\n", 1);
    if (length == std::string_view::npos || rest_[length] != '"') fail("a string is not closed");
    ++length;
  } else if (length == 1 && in_word(rest_[0])) {
    const bool decimal = is_digit(rest_[0]);
    while (length < rest_.size()) {
      const std::string_view word = rest_.substr(0, length);
      const bool exponent_sign = decimal && (rest_[length] == '-' || rest_[length] == '+') && word.ends_with('e') &&
                                 word.find('.') != std::string_view::npos;
      if (rest_.substr(length).starts_with("::")) {
        length += 2;
      } else if (in_word(rest_[length]) || exponent_sign) {
        ++length;
      } else {
        break;
      }
    }
  }
  token_ = rest_.substr(0, length);
  rest_.remove_prefix(length);
}

bool Lexer::at_number() const { return token_ == "-" || (!token_.empty() && is_digit(token_[0])); }

std::string_view Lexer::take() {
  if (token_.empty()) fail("the text ends too early");
  const std::string_view token = token_;
  advance();
  return token;
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail_expecting(token);
}

std::string_view Lexer::take_name() {
  if (token_.empty() || !in_word(token_[0]) || at_number()) fail_expecting("a name");
  return take();
}

Number Lexer::take_number() {
  const bool negative = accept("-");
  std::optional<Number> number = at_number() ? read_number(token_) : std::nullopt;
  if (!number) fail_expecting("a number");
  advance();
  if (negative) {
    number->bits = number->type.is_float() ? number->bits ^ std::uint64_t{1} << (number->type.bits - 1) : -number->bits;
  }
  return *number;
}

int Lexer::take_count() {
  const Number number = take_number();
  if (number.type != u64 || number.bits > std::numeric_limits<int>::max()) fail("a count is out of range");
  return int(number.bits);
}

void Lexer::skip_line() {
  for (const int line = line_; line_ == line && !token_.empty();) advance();
}

void Lexer::fail(std::string_view problem) const { refuse("line {} of the PTX: {}", line_, problem); }

void Lexer::fail_expecting(std::string_view wanted) const {
  if (token_.empty()) fail(fmt::format("expected {}, but the text ends", wanted));
  fail(fmt::format("expected {}, not {:?}", wanted, token_.substr(0, 40)));
}

}  // namespace rotor::emulator::ptx
