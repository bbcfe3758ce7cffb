#include "sim/cardiac/live/restitution.hpp"
#include "sim/cell/built_in.hpp"
#include "tests/sim/cardiac/model_fixtures.hpp"

// The outcome that each model's scenario promises on the screen.
namespace rotor::cardiac {
namespace {

// At twenty even times up to the end, sorted.
std::vector<int> tip_counts_until(Simulation& simulation, double end) {
  const double start = simulation.time();
  std::vector<int> counts;
  for (int look = 1; look <= 20; ++look) {
    run_until(simulation, std::lerp(start, end, look / 20.0));
    const TipScan scan = simulation.tip_scan();
    EXPECT_TRUE(scan.finite);
    counts.push_back(scan.tip_count);
  }
  std::ranges::sort(counts);
  return counts;
}

struct Outcome {
  const char* scenario;
  double by;
  int tips;  // 1 for a spiral that stays whole, or how many a breakup reaches
};

using ModelScenarios = testing::TestWithParam<Outcome>;
INSTANTIATE_TEST_SUITE_P(, ModelScenarios,
                         testing::Values(Outcome{"fitzhugh-nagumo", 40, 1}, Outcome{"mitchell-schaeffer", 1000, 1},
                                         Outcome{"fenton-karma-1", 500, 1}, Outcome{"fenton-karma-3", 750, 5},
                                         Outcome{"fenton-karma-4", 1000, 4}, Outcome{"fenton-karma-6", 1000, 5},
                                         Outcome{"fenton-karma-8", 600, 1}, Outcome{"fenton-karma-9", 250, 8},
                                         Outcome{"bueno-orovio", 500, 1}, Outcome{"beeler-reuter", 400, 3},
                                         Outcome{"ten-tusscher", 300, 1}),
                         [](const auto& test) { return test_name_of({test.param.scenario, 0}); });

TEST_P(ModelScenarios, MakeASpiralOrABreakup) {
  Simulation simulation(load_scenario(GetParam().scenario), {});
  const std::vector<int> counts = tip_counts_until(simulation, GetParam().by);
  EXPECT_GE(counts.front(), 1);
  // A tip that runs along a line of block may count as three for a moment.
  if (GetParam().tips == 1) {
    EXPECT_EQ(counts[16], 1);
  }
  EXPECT_GE(counts.back(), GetParam().tips);
}

TEST(ModelScenario, EveryBuiltInModelHasOne) {
  for (const cell::BuiltInModel& model : cell::built_in_models())
    EXPECT_EQ(scenario_for_model(std::string(model.name)).model_title(), model.title);
}

TEST(ModelScenario, EvenPacingGivesLongAndShortBeatsWhereTheCurveIsSteep) {
  Simulation simulation(load_scenario("alternans"), {});
  std::vector<Beat> beats = beats_until(simulation, 4200)[0];
  std::erase_if(beats, [](const Beat& beat) { return !beat.apd; });
  ASSERT_GE(beats.size(), 12);
  const auto apd = [&](int back) { return beats.end()[-back].apd.value_or(0); };
  EXPECT_GT(std::abs(apd(1) - apd(2)), 100);
  EXPECT_NEAR(apd(1), apd(3), 15);
  const auto [shorter, longer] =
      std::minmax({beats.end()[-1].interval.value_or(0), beats.end()[-2].interval.value_or(0)});
  EXPECT_THAT(measure_restitution(simulation.scenario()).steep_below().value_or(0),
              testing::AllOf(testing::Gt(shorter), testing::Lt(longer)));
}

TEST(ModelScenario, ASteepCurveBreaksTheSpiralAndAFlatOneDoesNot) {
  for (const bool steep : {true, false}) {
    Scenario scenario = load_scenario("restitution");
    if (!steep)
      scenario.model =
          edited_model(scenario, replaced(equations_of(scenario), "tau_close = 150", "tau_close = 60")).dynamics;
    EXPECT_EQ(measure_restitution(scenario).steepest_slope().value_or(1) > 1, steep);
    Simulation simulation(scenario, {});
    EXPECT_EQ(tip_counts_until(simulation, 1000).back(), 1);
    EXPECT_EQ(tip_counts_until(simulation, 2400)[12] > 1, steep);
  }
}

TEST(ModelScenario, AFileWithNoScenarioGetsASpiral) {
  const test::ScratchFolder folder;
  for (const char* name : {"aliev-panfilov", "fitzhugh-nagumo", "fenton-karma-4"}) {
    Simulation simulation(load_scenario(folder.write("a.mmt", cell::find_built_in_model(name)->model()->source)), {});
    EXPECT_GE(tip_counts_until(simulation, simulation.scenario().duration / 2).front(), 1) << name;
  }
}

}  // namespace
}  // namespace rotor::cardiac
