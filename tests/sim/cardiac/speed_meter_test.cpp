#include "sim/cardiac/live/speed_meter.hpp"

#include "sim/cardiac/live/comparison.hpp"
#include "tests/sim/cardiac/fixtures.hpp"

namespace rotor::cardiac {
namespace {

TEST(SpeedMeter, FollowsOnlyLongBurstsOfWholePassesAtFullSpeed) {
  const Simulation run(classic_on(32), {"serial"});
  SpeedMeter meter;
  meter.sample_if_due(run);
  const double measured = meter.seconds_per_step();
  ASSERT_GT(measured, 0);
  const auto long_burst = static_cast<long long>(1 / measured);
  for (int i = 0; i < 3; ++i) {
    meter.offer_burst(1, 1, 1, true);
    meter.offer_burst(1000, long_burst, 1, false);
    meter.offer_burst(1000, long_burst, static_cast<int>(long_burst) + 1, true);
  }
  EXPECT_EQ(meter.seconds_per_step(), measured);
  for (int i = 0; i < 2; ++i) meter.offer_burst(static_cast<double>(long_burst), long_burst, 1, true);
  EXPECT_EQ(meter.seconds_per_step(), 1);
}

TEST(Race, GivesEqualTimeAndFiguresThatAgreeAtAnyPace) {
  for (const double time_units : {0.5, HUGE_VAL}) {
    Race race(Simulation(classic_on(64), {}), "serial", "cpu");
    std::vector<Texel> texels(std::size_t{64} * 64);
    const std::vector canvases(2, Canvas{64, 1, 0, texels.data()});
    for (int frame = 0; frame < (time_units < 1 ? 400 : 10); ++frame) race.run_a_frame(time_units, 0.016, canvases);
    const auto& [slow, fast] = race.lanes();
    EXPECT_NEAR(slow.seconds_spent / fast.seconds_spent, 1, 0.15);
    for (const Race::Lane& lane : race.lanes()) EXPECT_EQ(lane.steps, lane.runner.simulation().run_state().steps);
  }
}

TEST(Comparison, StartsAtFullSpeedOnAGridThatSuitsItsPrecision) {
  const std::vector<ComparedVersion> versions = versions_to_compare();
  ASSERT_GE(versions.size(), 3);
  EXPECT_TRUE(std::ranges::is_sorted(versions, {}, &ComparedVersion::key));
  Session session = start_comparison();
  EXPECT_TRUE(session.pacer().full_speed());
  EXPECT_EQ(session.simulation().setup(), versions.front().setup);
  EXPECT_FALSE(session.simulation().run_state().scheme().too_fine_for_f32());
  EXPECT_EQ(session.snapshot().main().tip_scan.tip_count, 1);
}

}  // namespace
}  // namespace rotor::cardiac
