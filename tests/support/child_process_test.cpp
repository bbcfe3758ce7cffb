#include "support/child_process.hpp"

#include "tests/helpers/helpers.hpp"

namespace rotor {
namespace {
using Transfer = ChildProcess::Transfer;

TEST(ChildProcess, KeepsArgumentsAsTextAndReportsItsEnd) {
  ChildProcess child({"sh", "-c", R"(printf %s "$0" >&2; exit 3)", "$(true) *"}, ChildProcess::Errors::capture);
  EXPECT_THAT(child.finish(), testing::FieldsAre(3, "$(true) *"));
}

TEST(ChildProcess, ThatHasEndedCannotBeWrittenToAndRaisesNoSignal) {
  EXPECT_EQ(ChildProcess({"true"}).write(std::vector<std::uint8_t>(1 << 20)), Transfer::closed);
}

TEST(ChildProcess, ThatIsMissingCannotStart) {
  EXPECT_TRUE(ChildProcess::can_start({"true"}));
  EXPECT_FALSE(ChildProcess::can_start({"no such program"}));
}

}  // namespace
}  // namespace rotor
