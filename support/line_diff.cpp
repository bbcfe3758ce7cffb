#include "support/line_diff.hpp"

#include "support/text.hpp"

namespace rotor {

std::vector<DiffedLine> diff_lines(std::string_view before, std::string_view after) {
  const std::vector<std::string_view> from = lines_of(before), to = lines_of(after);
  // The longest common subsequence of what follows from[i] and to[j].
  std::vector common(from.size() + 1, std::vector<int>(to.size() + 1));
  for (std::size_t i = from.size(); i-- > 0;) {
    for (std::size_t j = to.size(); j-- > 0;)
      common[i][j] = from[i] == to[j] ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
  }
  std::vector<DiffedLine> lines;
  for (std::size_t i = 0, j = 0; i < from.size() || j < to.size();) {
    const bool same = i < from.size() && j < to.size() && from[i] == to[j];
    if (!same && i < from.size() && common[i + 1][j] == common[i][j]) {
      lines.push_back({'-', 0, from[i++]});
      continue;
    }
    lines.push_back({same ? ' ' : '+', static_cast<int>(j) + 1, to[j]});
    ++j;
    if (same) ++i;
  }
  return lines;
}

}  // namespace rotor
