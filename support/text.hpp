#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace rotor {

// Without their line ends.
template <class Line = std::string_view>
std::vector<Line> lines_of(std::string_view text) {
  std::vector<Line> lines;
  while (!text.empty()) {
    lines.emplace_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

}  // namespace rotor
