#include "support/sampler.hpp"

#include "tests/helpers/helpers.hpp"

namespace rotor {
namespace {

TEST(Sampler, TakesTurnsAndGivesTheMedianAndSpread) {
  const std::vector<double> seconds{4, 1, 2, 1, 10, 1};
  std::size_t calls = 0;
  const auto next = [&] { return seconds.at(calls++); };
  const std::vector<Timing> timings = sample_in_turns({next, next}, {3});
  EXPECT_THAT(timings[0], testing::FieldsAre(4, 2, 2, 3));
  EXPECT_THAT(timings[1], testing::FieldsAre(1, 1, 0, 3));
}

TEST(Sampler, TakesOneSampleEvenIfStopped) {
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_EQ(sample([] { return 1.0; }, {.count = 9, .stop = stop.get_token()}).samples, 1);
  EXPECT_EQ(sample([] { return 1.0; }, {.count = 9, .seconds = 0}).samples, 1);
}

TEST(Sampler, WarmsUpToWholeGranulesAndIgnoresTheFirstCall) {
  bool cold = true;
  const auto work = [&](int repeats) { return std::exchange(cold, false) ? 100 : repeats / 1024.0; };
  EXPECT_EQ(warm_up(work, 1, 12), 1032);
}

}  // namespace
}  // namespace rotor
