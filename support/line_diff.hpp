#pragma once

#include <string_view>
#include <vector>

namespace rotor {

struct DiffedLine {
  char change;  // ' ', '-' or '+'
  int number;   // in the new text, or 0 if it was removed
  std::string_view text;

  bool operator==(const DiffedLine&) const = default;
};

// Every line of both texts, with as few changes as can be. For source files: the cost is the product of their lengths.
std::vector<DiffedLine> diff_lines(std::string_view before, std::string_view after);

}  // namespace rotor
