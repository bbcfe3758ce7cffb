#include "support/limited_run.hpp"

#include <thread>

#include "tests/helpers/helpers.hpp"

namespace rotor {
namespace {

TEST(LimitedRun, GivesTheStatusAndBothEndsOfALongOutput) {
  const test::ScratchFolder folder;
  const RunOutcome run = run_limited({"sh", "-c", "echo first; seq 100000; echo last >&2; cat; exit 3"}, folder.path(),
                                     {.seconds = 60, .output_bytes = 100});
  EXPECT_EQ(run.status, 3);
  EXPECT_EQ(run.output.size(), 100);
  EXPECT_THAT(run.output, testing::AllOf(testing::StartsWith("first\n"), testing::EndsWith("last\n")));
}

TEST(LimitedRun, EndsWhatTheProgramHasStarted) {
  const test::ScratchFolder folder;
  const RunOutcome run = run_limited({"sh", "-c", "sleep 600 & echo $!; wait"}, folder.path(), {.seconds = 0.5});
  ASSERT_TRUE(run.timed_out);
  // It is gone, or waits to be reaped.
  const std::filesystem::path program = "/proc/" + std::to_string(std::stoi(run.output)) + "/exe";
  std::error_code gone;
  for (int tries = 0; tries < 1000 && !read_symlink(program, gone).empty(); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_TRUE(gone);
}

}  // namespace
}  // namespace rotor
