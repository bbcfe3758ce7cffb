#include "sim/cardiac/files/state_file.hpp"
#include "sim/cardiac/live/failover.hpp"
#include "support/files.hpp"
#include "tests/sim/cardiac/model_fixtures.hpp"

// Tools and files, on tissues of other models.
namespace rotor::cardiac {
namespace {
using test::refusal;
using testing::AllOf;
using testing::HasSubstr;

using ModelTissue = EveryPlace;
FOR_EVERY_PLACE(ModelTissue);

TEST_P(ModelTissue, AWallOfScarStopsAWaveUntilItHealsIntoRestingTissue) {
  Scenario scenario = resting("beeler-reuter", 24);
  scenario.probes = {{0.2, 0.5}, {0.9, 0.5}};
  scenario.scars = {{{{0.5, 0}, {0.5, 1}, 0.05}}};
  Simulation simulation(scenario, setup());
  EXPECT_EQ(simulation.kernel().name, GetParam());
  simulation.stimulate(Shape::box({0, 0}, {0.15, 1}));
  run_until(simulation, 40);
  EXPECT_GT(simulation.signals().probes[0].e, -10);
  EXPECT_NEAR(simulation.signals().probes[1].e, -84.6, 0.2);
  simulation.paint_scar({Shape::everything(), true});
  EXPECT_FALSE(simulation.tissue().has_scar());
  run_until(simulation, 90);
  EXPECT_TRUE(simulation.tip_scan().finite);
  EXPECT_GT(simulation.signals().probes[1].e, -10);
}

TEST_P(ModelTissue, ResetGivesTheFirstRunAgain) {
  Simulation simulation(load_scenario("fenton-karma-1", 40), setup());
  run_until(simulation, 20);
  EXPECT_EQ(simulation.time(), 20);
  const std::string first = bits_of(simulation.tissue());
  simulation.restart();
  simulation.advance(7);
  run_until(simulation, 20);
  EXPECT_TRUE(bits_of(simulation.tissue()) == first);
}

TEST_P(ModelTissue, KeepsItsWaveOnAnotherGridAndOnTheCpu) {
  Simulation simulation(load_scenario("bueno-orovio", 60), setup());
  run_until(simulation, 10);
  const double l2 = simulation.norms().l2;
  simulation.set_grid_size(90);
  EXPECT_NEAR(simulation.norms().l2, l2, 0.01);
  Simulation stayed(simulation.checkpoint(host_backend()), setup());
  EXPECT_TRUE(fall_back_to_cpu(simulation));
  EXPECT_EQ(simulation.kernel().name, "interpreted");
  run_until(simulation, 12);
  run_until(stayed, 12);
  EXPECT_LT(largest_difference(simulation.tissue(), stayed.tissue()), 0.02);
}

TEST_P(ModelTissue, ASavedStateContinuesBitForBitAfterItsModelsFileHasGone) {
  const test::ScratchFolder folder;
  // As an old editor saves it, with text that TOML and JSON cannot take as it is.
  const std::string text = replaced(equations_of(resting("beeler-reuter", 3)), "\n",
                                    "\r\n# \xb5 \"\"\" '' \\ \x7f" + std::string(3000, ' ') + "\xc3\xa9\r\n");
  const std::filesystem::path file = folder.write("mine.mmt", text);
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    Simulation original(load_scenario(folder.write("mine.mmt", text), 20), setup(precision));
    Dynamics dynamics = original.scenario().model.value();
    dynamics.constants.at(0) *= 1.1;
    original.set_model(dynamics, 0.025);
    original.paint_scar({Shape::disc({0.3, 0.3}, 0.1)});
    original.add_pacemaker(Shape::disc({0.1, 0.9}, 0.1), 7.3);
    run_until(original, 5);
    std::filesystem::remove(file);
    const SavedState saved = read_state(folder.write("a.rotor", encode_state(state_of(original))));
    Simulation loaded(saved.checkpoint, saved.setup);
    EXPECT_EQ(equations_of(loaded.scenario()), equations_of(original.scenario()));
    run_until(original, 15);
    run_until(loaded, 15);
    EXPECT_TRUE(bits_of(loaded.tissue()) == bits_of(original.tissue()));
  }
}

TEST(ModelScenarioFile, ReadsBackWhatItWrote) {
  for (const ModelScenario& entry : model_scenarios()) {
    const Scenario scenario = load_scenario(std::string(entry.name));
    EXPECT_EQ(scenario.title, entry.title);
    for (const ModelText text : {ModelText::unless_built_in, ModelText::always})
      EXPECT_TRUE(parse_scenario(scenario_to_toml(scenario, text), "x") == scenario) << entry.name;
  }
}

TEST(ModelScenarioFile, FindsAModelBesideItAndSetsItsConstants) {
  const test::ScratchFolder folder;
  folder.write("cell.mmt", equations_of(resting("mitchell-schaeffer", 3)));
  const Scenario scenario = read_scenario_file(
      folder.write("a.toml", "version = 2\n[model]\nfile = 'cell.mmt'\n[constants]\nmembrane.tau_close = 99"));
  EXPECT_THAT(equations_of(scenario), HasSubstr("tau_close = 99"));
  EXPECT_EQ(scenario.scales().time_unit, "ms");
}

TEST(ModelScenarioFile, ErrorsNameThePlaceAndTheCause) {
  const auto error = [](const std::string& text) {
    return refusal([&] { parse_scenario("version = 2\n[model]\n" + text, "my.toml"); });
  };
  EXPECT_EQ(error("name = 'hodgkin'"), "my.toml:3:8: there is no built-in model 'hodgkin'");
  EXPECT_THAT(error("file = 'gone.mmt'"), AllOf(HasSubstr("my.toml:3:"), HasSubstr("gone.mmt")));
  EXPECT_THAT(error(""), HasSubstr("give a built-in model's name"));
  EXPECT_THAT(error("text = \"[[model]]\\nx = = 1\""), HasSubstr("x = = 1"));
  EXPECT_THAT(error("name = 'fenton-karma-1'\n[constants]\ntau_d = 1"),
              HasSubstr("my.toml:5:9: the model has no constant"));
  EXPECT_THAT(error("name = 'fenton-karma-1'\n[parameters]\nM1 = 0.1"), HasSubstr("'parameters' has no meaning"));
  EXPECT_THAT(error("name = 'aliev-panfilov'\n[start]\nkind = 'spiral'"), HasSubstr("kind must be"));
}

// Saved by the release that brought version 2, and never to be rewritten.
TEST(SavedFiles, OfVersion2StillOpen) {
  const Scenario scenario = read_scenario_file("tests/data/cardiac/version-2.toml");
  EXPECT_THAT(equations_of(scenario), HasSubstr("tau_d = 0.3 "));
  EXPECT_EQ(scenario.line.value_or(Line{}).to.y, 0.75);
  const SavedState state = read_state("tests/data/cardiac/version-2.rotor");
  EXPECT_THAT(state.checkpoint.tissue.fields().names, testing::ElementsAre("membrane.u", "membrane.v", "membrane.w"));
  Simulation again(scenario, state.setup);
  run_until(again, state.checkpoint.run_state.time);
  EXPECT_LT(largest_difference(again.tissue(), state.checkpoint.tissue), 1e-4);
}

}  // namespace
}  // namespace rotor::cardiac
