#include "support/thread_team.hpp"

#include <sys/resource.h>

#include <fstream>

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

TEST(ThreadTeam, PassesOnWhatItsWorkThrows) {
  ThreadTeam team(3);
  EXPECT_THROW(team.for_each(9, [](int, int) { throw std::bad_alloc(); }), std::bad_alloc);
  team.for_each(9, [](int, int) {});
}

TEST(ThreadTeam, ThatCannotBeMadeSaysSoAndDoesNotHang) {
  const auto make_too_many = [] {
    alarm(30);
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlim_t bytes = pages * getpagesize() + 200'000'000;
    const rlimit limit{bytes, bytes};
    setrlimit(RLIMIT_AS, &limit);
    try {
      const ThreadTeam team(1000);
    } catch (const std::runtime_error& error) {
      std::cerr << error.what();
      std::_Exit(1);
    }
  };
  EXPECT_EXIT(make_too_many(), testing::ExitedWithCode(1), "only [0-9]+ of 1000 threads");
}

}  // namespace
}  // namespace rotor
