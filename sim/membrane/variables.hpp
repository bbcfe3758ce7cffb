#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace rotor::membrane {

// What a user gives to a P-Lingua file.
struct ModelSettings {
  std::map<std::string, double> values;  // each replaces every assignment to its variable
  std::uint64_t seed = 1;                // for random(n)

  // Takes "q{1,2}=30", or throws InputError.
  void set(std::string_view assignment);
  bool operator==(const ModelSettings&) const = default;
};

// A variable to which a file, outside any module or in main, gives a plain number or text.
struct Variable {
  std::string name;
  double value = 0;  // after the settings
  bool whole = false;
  std::optional<std::string> text;
  std::string comment;  // the one that follows it on its line
};

struct VariableRange {
  std::string label;
  double low = 0, high = 1;
};

// From a comment such as "Wolves set free, 0 to 30".
std::optional<VariableRange> stated_range(const Variable& variable);

// Null if there is none.
const Variable* find_variable(std::span<const Variable> variables, std::string_view name);

}  // namespace rotor::membrane
