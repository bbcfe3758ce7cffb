#include "support/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

namespace rotor {
namespace {

std::string in_thousands(double value, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; std::abs(value) >= 999.5 && unit + 1 != units.end(); ++unit) value /= 1000;
  return format_number(value) + *unit;
}

}  // namespace

std::string format_number(double value) {
  if (value == 0 || !std::isfinite(value)) return fmt::format("{}", value);
  const int leading = static_cast<int>(std::floor(std::log10(std::abs(value) * 1.0005)));
  return fmt::format("{:.{}f}", value, std::clamp(2 - leading, 0, 9));
}

std::string format_bytes(std::size_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  return in_thousands(static_cast<double>(bytes), {" B", " kB", " MB", " GB", " TB", " PB", " EB"});
}

std::pair<std::string, std::string> format_bytes_apart(std::size_t first, std::size_t second) {
  if (first == second || format_bytes(first) != format_bytes(second))
    return {format_bytes(first), format_bytes(second)};
  return {fmt::format("{} B", fmt::group_digits(first)), fmt::format("{} B", fmt::group_digits(second))};
}

std::string format_seconds(double seconds) { return in_thousands(seconds * 1e9, {" ns", " µs", " ms", " s"}); }

std::string format_count(double count) {
  if (count < 1000) return fmt::format("{:.0f}", count);
  return in_thousands(count, {"", " k", " M", " G", " T"});
}

}  // namespace rotor
