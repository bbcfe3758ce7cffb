#include "support/line_diff.hpp"

#include "tests/helpers/helpers.hpp"

namespace rotor {
namespace {

TEST(LineDiff, KeepsTheLongestCommonPartAndPutsRemovalsFirst) {
  EXPECT_EQ(diff_lines("a\nb\nc\nd\n", "b\nx\nd\ne\n"),
            (std::vector<DiffedLine>{
                {'-', 0, "a"}, {' ', 1, "b"}, {'-', 0, "c"}, {'+', 2, "x"}, {' ', 3, "d"}, {'+', 4, "e"}}));
  EXPECT_EQ(diff_lines("a", ""), (std::vector<DiffedLine>{{'-', 0, "a"}}));
}

}  // namespace
}  // namespace rotor
