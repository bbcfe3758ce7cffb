#pragma once

#include <cstddef>
#include <string>
#include <utility>

namespace rotor {

// Three significant digits, never in exponent form: "0.0412", "7.50", "1234".
std::string format_number(double value);
std::string format_bytes(std::size_t bytes);  // "1.50 GB"
std::string format_seconds(double seconds);   // "12.3 µs"
std::string format_count(double count);       // "697 G"
// For a message that compares two sizes: in whole bytes if they differ but would round to the same.
std::pair<std::string, std::string> format_bytes_apart(std::size_t first, std::size_t second);

}  // namespace rotor
