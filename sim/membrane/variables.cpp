#include "sim/membrane/variables.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include "sim/membrane/source.hpp"
#include "support/decimal.hpp"
#include "support/error.hpp"

namespace rotor::membrane {

void ModelSettings::set(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  std::string name(assignment.substr(0, equals));
  std::erase(name, ' ');
  if (equals == std::string_view::npos || name.empty()) {
    refuse("'{}' is not a setting; write NAME=VALUE, as in q{{1,2}}=30", printable(assignment));
  }
  const std::string number = plain_decimal(assignment.substr(equals + 1), false);
  double value = 0;
  const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), value);
  if (error != std::errc() || *end != '\0' || !std::isfinite(value)) {
    refuse("{} needs a number, not '{}'", printable(name), printable(number));
  }
  values[name] = value;
}

std::optional<VariableRange> stated_range(const Variable& variable) {
  const std::size_t comma = variable.comment.rfind(',');
  const bool labelled = comma != std::string::npos && comma > 0;
  VariableRange range{labelled ? variable.comment.substr(0, comma) : variable.name};
  std::istringstream words(variable.comment.substr(comma + 1));
  std::string to;
  words >> range.low >> to >> range.high;
  const bool usable = range.high - range.low > 1e-9 && range.high - range.low < 1e15;
  return words && to == "to" && usable ? std::optional(range) : std::nullopt;
}

const Variable* find_variable(std::span<const Variable> variables, std::string_view name) {
  const auto found = std::ranges::find(variables, name, &Variable::name);
  return found == variables.end() ? nullptr : &*found;
}

}  // namespace rotor::membrane
