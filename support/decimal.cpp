#include "support/decimal.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "support/error.hpp"
#include "support/text.hpp"

namespace rotor {

std::string plain_decimal(std::string_view text, bool whole) {
  if (text.find(',') != std::string_view::npos) {
    refuse("'{:.40}' has a comma; write {}", text,
           whole ? "a whole number with digits alone, as in 1000" : "a decimal point, as in 0.5");
  }
  std::string digits(trimmed(text));
  std::erase_if(digits, [](char letter) { return letter == '_' || letter == '\''; });
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.erase(0, 1);

  double value = 0;
  const char* const end = digits.data() + digits.size();
  const bool valid = whole ? digits.find_first_not_of("0123456789") == std::string::npos
                           : std::from_chars(digits.data(), end, value).ptr == end;
  if (digits.empty() || digits.starts_with('-') || !valid)
    refuse("'{:.40}' is not a {} number", text, whole ? "whole decimal" : "decimal");
  if (whole) digits.erase(0, std::min(digits.find_first_not_of('0'), digits.size() - 1));
  return negative ? '-' + digits : digits;
}

double parse_number(std::string_view text) {
  const std::string digits = plain_decimal(text, false);
  double value = NAN;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (!std::isfinite(value)) refuse("{:.40} is not a finite number", digits);
  return value;
}

int parse_int(std::string_view text) {
  const std::string digits = plain_decimal(text, true);
  int value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc())
    refuse("{:.40} is too large", digits);
  return value;
}

}  // namespace rotor
