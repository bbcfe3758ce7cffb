#include "support/thread_team.hpp"

#include "tests/helpers/helpers.hpp"

namespace rotor {
namespace {

TEST(ThreadTeam, RunsEveryIndexOnceInEveryRound) {
  ThreadTeam team(4);
  std::vector<int> visits(7);
  for (int round = 0; round < 2000; ++round) {
    team.for_each(7, [&](int index, int) { ++visits[index]; });
  }
  EXPECT_THAT(visits, testing::Each(2000));
}

}  // namespace
}  // namespace rotor
