#include "tests/sim/cardiac/fixtures.hpp"

namespace rotor::cardiac {
namespace {
using test::refusal;
using testing::HasSubstr;

using Switching = EveryKernel;
FOR_EVERY_KERNEL(Switching);

TEST_P(Switching, KernelAndPrecisionKeepTheWave) {
  Simulation steady(classic_on(90), {"serial", Precision::f64}), switched(classic_on(90), {"serial", Precision::f64});
  run_until(steady, 30);
  run_until(switched, 10);
  switched.set_setup(BlockShape{5, 9}.applied_to({GetParam(), Precision::f32}));
  run_until(switched, 20);
  switched.set_setup({"cpu", Precision::f64});
  run_until(switched, 30);
  EXPECT_LT(largest_difference(steady.tissue(), switched.tissue()), 1e-4);
}

TEST_P(Switching, GridSizeResamplesWaveAndScar) {
  Simulation simulation(load_scenario("stable"), {GetParam()});
  simulation.paint_scar({Shape::disc({0.1, 0.1}, 0.05)});
  run_until(simulation, 60);
  const Tip tip = simulation.tip_scan().tips.at(0);
  const double norm = simulation.norms().l2;
  simulation.set_grid_size(333);
  EXPECT_NEAR(simulation.norms().l2, norm, 0.005);
  EXPECT_NEAR(simulation.tip_scan().tips.at(0).x, tip.x, 0.01);
  EXPECT_NEAR(simulation.tip_scan().tips.at(0).y, tip.y, 0.01);
  EXPECT_NEAR(Diagnostics().scar_cells(simulation.tissue()), 3.1416 * 0.05 * 0.05 * 333 * 333, 40);
}

TEST(Scheme, CompensationOnlyMovesTheGridThatIsTooFineForF32) {
  const auto on_grid = [](int n) { return Scheme({}, 1.0 / n); };
  EXPECT_FALSE(on_grid(2048).too_fine_for_f32());
  EXPECT_TRUE(on_grid(5000).too_fine_for_f32());
  EXPECT_FALSE(on_grid(5000).too_fine_for_f32(/*compensated=*/true));
  EXPECT_TRUE(on_grid(16000).too_fine_for_f32(/*compensated=*/true));
}

TEST(Simulation, StimuliAndEasingDoNotDependOnHowStepsAreSplit) {
  const auto run = [](int burst) {
    Simulation simulation(load_scenario("s1s2"), {});
    simulation.add_pacemaker(Shape::disc({0.9, 0.1}, 0.05), 33.3);
    simulation.ease_parameters_to({.m1 = 0.2, .d = 9e-5});
    while (simulation.time() < 120) simulation.advance(burst, 120);
    return bits_of(simulation.tissue());
  };
  EXPECT_TRUE(run(7) == run(100'000));
}

TEST(Simulation, ARefusedChangeLeavesItRunning) {
  Simulation simulation(classic_on(50), {});
  run_until(simulation, 5);
  const std::string before = bits_of(simulation.tissue());
  EXPECT_THAT(refusal([&] { simulation.set_grid_size(2); }), HasSubstr("from 3 to"));
  EXPECT_THAT(refusal([&] { simulation.set_grid_size(900'000); }), HasSubstr("TB of"));
  EXPECT_THAT(refusal([&] { simulation.set_setup(BlockShape::parse("64x64").applied_to({})); }),
              HasSubstr("1024 threads"));
  EXPECT_THAT(refusal([&] { simulation.ease_parameters_to({.m2 = 0}); }), HasSubstr("M2 must be"));
  EXPECT_TRUE(bits_of(simulation.tissue()) == before);
  EXPECT_EQ(simulation.advance(3), 3);
}

TEST(Simulation, NoSliderPositionsBlowItUp) {
  const auto corner = [](unsigned bits) {
    Parameters parameters;
    for (const ParameterInfo& info : parameter_table) {
      parameters.*info.member = bits % 2 != 0 ? info.high : info.low;
      bits /= 2;
    }
    return parameters;
  };
  std::mt19937 random(7);
  std::uniform_real_distribution<double> anywhere(0, 1);
  for (unsigned first = 0; first < 128; ++first) {
    Scenario scenario = classic_on(16);
    scenario.length = first % 3 == 0 ? 0.05 : first % 3 == 1 ? 0.2 : 4;
    scenario.start_r = 2;
    scenario.parameters = corner(first);
    Simulation simulation(scenario, cardiac::Setup{"cpu"}.with(threads_option, 1));
    for (int turn = 0; turn < 30; ++turn) {
      if (turn % 12 == 4) simulation.ease_parameters_to(corner(random()));
      simulation.stimulate(Shape::disc({anywhere(random), anywhere(random)}, 0.4));
      run_until(simulation, simulation.time() + 20 * anywhere(random));
      ASSERT_TRUE(simulation.tip_scan().finite) << "corner " << first << ", turn " << turn;
    }
  }
}

TEST(Simulation, ErasingAllScarDropsTheMask) {
  Simulation simulation(classic_on(50), {});
  simulation.paint_scar({Shape::disc({0.5, 0.5}, 0.1)});
  simulation.paint_scar({Shape::disc({0.45, 0.5}, 0.1), true});
  EXPECT_TRUE(simulation.tissue().has_scar());
  simulation.paint_scar({Shape::disc({0.5, 0.5}, 0.2), true});
  EXPECT_FALSE(simulation.tissue().has_scar());
}

TEST(Diagnostics, AgreeOnTheCpuAndTheGpu) {
  SKIP_WITHOUT_GPU();
  Simulation simulation(load_scenario("classic"), {"v5"});
  run_until(simulation, 800);
  Simulation copy(simulation.checkpoint(host_backend()), {"cpu"});
  EXPECT_GT(copy.tip_scan().tip_count, 1);
  EXPECT_EQ(copy.tip_scan().tip_count, simulation.tip_scan().tip_count);
  EXPECT_NEAR(copy.signals().ecg, simulation.signals().ecg, 1e-5);
  EXPECT_EQ(copy.signals().probes[0].r, simulation.signals().probes[0].r);
}

}  // namespace
}  // namespace rotor::cardiac
