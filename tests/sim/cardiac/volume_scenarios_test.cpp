#include "tests/sim/cardiac/model_fixtures.hpp"

// The outcome that each scenario in three dimensions promises on the screen: on the CPU's coarse grid, and on the
// GPU's.
namespace rotor::cardiac {
namespace {

using VolumeScenarios = EveryPlace;
FOR_EVERY_PLACE(VolumeScenarios);

// A reading every 10 ms.
struct Course {
  std::vector<int> filaments;
  std::vector<double> lengths;  // in mm
  std::vector<double> ecg;
  std::vector<double> probe;
};

Course course_until(Simulation& simulation, double end) {
  Course course;
  while (simulation.time() < end - 1) {
    run_until(simulation, simulation.time() + 10);
    const TipScan scan = simulation.tip_scan();
    EXPECT_TRUE(scan.finite);
    course.filaments.push_back(scan.tip_count);
    course.lengths.push_back(scan.filament_length * simulation.scenario().length);
    const auto signals = simulation.signals();
    course.ecg.push_back(signals.ecg);
    course.probe.push_back(signals.probes[0].e);
  }
  return course;
}

// How like itself a signal is at the lag that suits it best, from 100 to 250 ms. It is 1 for a periodic one.
double regularity_of(const std::vector<double>& signal) {
  double best = 0;
  for (int lag = 10; lag <= 25; ++lag) {
    const auto product = [&](int first, int second) {
      return std::inner_product(signal.begin() + first, signal.end() - lag + first, signal.begin() + second, 0.0);
    };
    best = std::max(best, product(0, lag) / std::sqrt(product(0, 0) * product(lag, lag)));
  }
  return best;
}

TEST_P(VolumeScenarios, ANormalBeatExcitesTheVentricleOnceAndSwingsTheEcgTwice) {
  Simulation simulation(load_scenario("heartbeat"), setup());
  const Course course = course_until(simulation, 480);
  EXPECT_EQ(std::ranges::max(course.filaments), 0);
  EXPECT_GT(std::ranges::max(course.probe), 0.9);
  EXPECT_LT(simulation.norms().max, 0.01);
  const auto firing = std::ranges::min_element(course.ecg), recovery = std::ranges::max_element(course.ecg);
  EXPECT_NEAR(10 * (recovery - firing), 250, 50) << "about an action potential apart";
  EXPECT_GT(*recovery, -0.5 * *firing);
}

TEST_P(VolumeScenarios, TachycardiaHasOneFilamentAndARegularEcgUntilAShock) {
  Simulation simulation(load_scenario("tachycardia"), setup());
  run_until(simulation, 550);
  const Course course = course_until(simulation, 1050);
  EXPECT_THAT(course.filaments, testing::Each(1));
  EXPECT_GT(regularity_of(course.ecg), 0.9);
  simulation.stimulate(Shape::everything());
  run_until(simulation, 1300);
  EXPECT_LT(simulation.norms().max, 0.01);
}

TEST_P(VolumeScenarios, FibrillationHasManyFilamentsAndAnIrregularEcg) {
  Simulation simulation(load_scenario("fibrillation"), setup());
  run_until(simulation, 200);
  const Course course = course_until(simulation, 700);
  EXPECT_THAT(course.filaments, testing::Each(testing::Gt(1)));
  EXPECT_GT(std::ranges::max(course.filaments), 8);
  EXPECT_LT(regularity_of(course.ecg), 0.8);
}

TEST_P(VolumeScenarios, AScrollWaveKeepsOneStraightFilament) {
  Simulation simulation(load_scenario("scroll"), setup());
  const Course course = course_until(simulation, 400);
  EXPECT_THAT(course.filaments, testing::Each(1));
  EXPECT_THAT(course.lengths, testing::Each(testing::DoubleNear(24, 1.1)));
}

TEST_P(VolumeScenarios, AScrollRingShrinksAndVanishes) {
  Simulation simulation(load_scenario("ring"), setup());
  const Course early = course_until(simulation, 300);
  EXPECT_TRUE(simulation.tip_scan().filaments.at(0).is_closed());
  run_until(simulation, 700);
  EXPECT_THAT(std::ranges::min(course_until(simulation, 850).lengths),
              testing::AllOf(testing::Gt(0), testing::Lt(0.7 * std::ranges::max(early.lengths))));
  run_until(simulation, 1500);
  EXPECT_EQ(simulation.tip_scan().tip_count, 0);
}

TEST_P(VolumeScenarios, TurningFibresBreakAFilamentThatParallelOnesLeaveStraight) {
  Scenario scenario = load_scenario("twist");
  Simulation turning(scenario, setup());
  const Course course = course_until(turning, 800);
  EXPECT_GE(std::ranges::max(course.filaments), 4);
  EXPECT_GT(std::ranges::max(course.lengths), 8 * 18);

  scenario.fibres.rotation = 0;
  Simulation parallel(scenario, setup());
  const Course control = course_until(parallel, 300);
  for (std::size_t at = 0; at < control.lengths.size(); ++at)
    EXPECT_LE(control.lengths[at], 18 * control.filaments[at]);
}

}  // namespace
}  // namespace rotor::cardiac
