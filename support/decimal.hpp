#pragma once

#include <string>
#include <string_view>

// Numbers as people type them: always decimal, with a point and never a comma. Anything else is an InputError.
namespace rotor {

// Without spaces around it, digit separators (_ and ') and leading zeros, so that any parser reads it alike.
std::string plain_decimal(std::string_view text, bool whole);
int parse_int(std::string_view text);
// Finite.
double parse_number(std::string_view text);

}  // namespace rotor
