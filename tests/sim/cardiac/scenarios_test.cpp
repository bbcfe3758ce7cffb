#include "tests/sim/cardiac/fixtures.hpp"

// The outcome that each built-in scenario promises on the screen.
namespace rotor::cardiac {
namespace {

int tips_at(Simulation& simulation, double time) {
  run_until(simulation, time);
  return simulation.tip_scan().tip_count;
}

// The mean time between beats at the first probe, or 0 if there are not two.
double period(Simulation& simulation, double from, double to) {
  run_until(simulation, from);
  std::vector<double> beats;
  for (bool excited = true; simulation.time() < to; simulation.advance(8)) {
    const bool now = simulation.signals().probes[0].e > 0.5;
    if (!std::exchange(excited, now) && now) beats.push_back(simulation.time());
  }
  return beats.size() < 2 ? 0 : (beats.back() - beats.front()) / static_cast<double>(beats.size() - 1);
}

// The times, to the nearest whole one, at which the tip count rises above 1.
std::vector<int> breaks_until(Simulation& simulation, int end) {
  std::vector<int> breaks;
  for (int time = 1, before = 1; time <= end; ++time) {
    const int tips = tips_at(simulation, time);
    if (std::exchange(before, tips) <= 1 && tips > 1) breaks.push_back(time);
  }
  return breaks;
}

auto near(int time) { return testing::AllOf(testing::Ge(time - 4), testing::Le(time + 4)); }

Simulation start(const std::string& name) { return {load_scenario(name), {}}; }

TEST(Scenarios, TheNormalBeatFollowsItsPacemaker) {
  Simulation simulation = start("paced");
  EXPECT_NEAR(period(simulation, 130, 600), 120, 0.5);
  EXPECT_EQ(simulation.tip_scan().tip_count, 0);
}

TEST(Scenarios, ANormalBeatIsStillOnItsWayWhenTheNextBegins) {
  Simulation simulation = start("paced");
  simulation.set_probes({{0.995, 0.995}});
  while (simulation.signals().probes[0].e < 0.5 && simulation.time() < 300) simulation.advance(8);
  EXPECT_NEAR(simulation.time(), 165, 2);
  EXPECT_THAT(simulation.scenario().watch, testing::HasSubstr("the next follows behind it"));
}

TEST(Scenarios, AnEarlyBeatMakesASpiralOnlyInTheVulnerableWindow) {
  Scenario scenario = load_scenario("s1s2");
  Simulation in_time(scenario, {});
  EXPECT_EQ(tips_at(in_time, 70), 0);
  EXPECT_EQ(tips_at(in_time, 300), 1);
  EXPECT_EQ(tips_at(in_time, 500), 1);
  EXPECT_GT(tips_at(in_time, 600), 1);
  for (const double at : {55, 100}) {
    scenario.stimuli[1].at = at;
    Simulation mistimed(scenario, {});
    EXPECT_EQ(tips_at(mistimed, 300), 0) << at;
  }
}

TEST(Scenarios, TheStableSpiralTurnsAnticlockwiseWithOneTip) {
  Simulation simulation = start("stable");
  EXPECT_NEAR(period(simulation, 300, 700), 26.3, 0.3);
  ASSERT_EQ(tips_at(simulation, 1500), 1);
  EXPECT_FALSE(simulation.tip_scan().tips[0].clockwise);
}

TEST(Scenarios, ClassicBreaksUpLate) {
  Simulation simulation = start("classic");
  EXPECT_THAT(breaks_until(simulation, 530), testing::ElementsAre(near(33), near(140), near(430)));
  EXPECT_THAT(simulation.scenario().watch, testing::ContainsRegex("two brief breaks.*430.*540"));
  EXPECT_GT(tips_at(simulation, 545), 3);
  EXPECT_GT(tips_at(simulation, 1000), 3);
}

TEST(Scenarios, BreakupEndsInFibrillation) {
  Simulation simulation = start("breakup");
  EXPECT_THAT(breaks_until(simulation, 480), testing::ElementsAre(near(25), near(70), near(450)));
  EXPECT_THAT(simulation.scenario().watch, testing::ContainsRegex("25 and 70.*450.*490"));
  EXPECT_NEAR(tips_at(simulation, 500), 9, 2);
  EXPECT_GT(tips_at(simulation, 1250), 60);
}

TEST(Scenarios, TheShockEndsFibrillation) {
  Simulation simulation = start("defibrillation");
  EXPECT_GT(tips_at(simulation, 890), 20);
  EXPECT_EQ(tips_at(simulation, 1090), 0);
  EXPECT_LT(simulation.norms().max, 0.01);
  EXPECT_EQ(tips_at(simulation, 1200), 0);
  EXPECT_GT(simulation.norms().max, 0.9);
}

TEST(Scenarios, ScarsPinTheWave) {
  for (const auto& [name, expected] : {std::pair{"anchored", 47.5}, {"scar", 63.8}}) {
    Simulation simulation = start(name);
    EXPECT_NEAR(period(simulation, 500, 1000), expected, 1) << name;
    EXPECT_EQ(simulation.tip_scan().tip_count, 0) << name;
  }
}

TEST(Scenarios, EasingM1DownBreaksTheStableSpiralWithoutKillingIt) {
  Simulation simulation = start("stable");
  run_until(simulation, 200);
  simulation.ease_parameters_to({.m1 = 0.1});
  int most = 0;
  for (int time = 300; time <= 1500; time += 20) most = std::max(most, tips_at(simulation, time));
  EXPECT_GT(most, 4);
}

}  // namespace
}  // namespace rotor::cardiac
