#include "support/files.hpp"
#include "sim/cardiac/files/state_file.hpp"
#include "tests/sim/cardiac/fixtures.hpp"

namespace rotor::cardiac {
namespace {
using test::refusal;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

TEST(ScenarioFile, ReadsBackWhatItWrote) {
  for (const auto& [name, built_in] : built_in_scenarios()) {
    Scenario scenario = built_in;
    scenario.title = "a \"quoted\" \\ {title} %s é\n";
    scenario.scars.push_back({{{0.1, 1.0 / 3}, {0.2, 0}, 0.01}, true});
    EXPECT_TRUE(parse_scenario(scenario_to_toml(scenario), name) == scenario) << name;
  }
}

TEST(ScenarioFile, ReadsAsWindowsSavesIt) {
  const Scenario scenario =
      parse_scenario("\xEF\xBB\xBF\r\n version = 1  \r\n\r\nn = 64\r\n[parameters]\r\n\tM1=0.2\r\n", "x");
  EXPECT_EQ(scenario.n, 64);
  EXPECT_EQ(scenario.parameters.m1, 0.2);
}

TEST(ScenarioFile, ErrorsNameThePlaceAndTheCause) {
  const auto error = [](const std::string& text) {
    return refusal([&] { parse_scenario("version = 1\n" + text, "my.toml"); });
  };
  EXPECT_EQ(error("[parameters]\nM2 = 0"), "my.toml:3:6: M2 must be a number from 0.1 to 1");
  EXPECT_EQ(error("[parameters]\nm1 = 0.1"), "my.toml:3:6: the key 'm1' has no meaning here");
  EXPECT_THAT(error("length = nan"), StartsWith("my.toml:2:10: length must be"));
  EXPECT_THAT(error("n = 20.5"), HasSubstr("whole number"));
  EXPECT_THAT(error("n = "), StartsWith("my.toml:2:"));
  EXPECT_THAT(error("[[scar]]\ncentre = [2, 0]\nradius = 0.1"), StartsWith("my.toml:3:10: centre must be"));
  EXPECT_THAT(error("[scar]\nradius = 0.1"), HasSubstr("two brackets"));
  EXPECT_THAT(error("[[stimulus]]\nat = 3"), HasSubstr("give centre and radius"));
  EXPECT_THAT(error(std::string(5000, '.')), HasSubstr("at most 1000 bytes"));
  EXPECT_THAT(refusal([] { parse_scenario("version = 3", "x"); }), HasSubstr("newer Rotor"));
  EXPECT_THAT(refusal([] { parse_scenario("[package]", "x"); }), HasSubstr("not a Rotor scenario"));
}

using StateFile = EveryKernel;
FOR_EVERY_KERNEL(StateFile);

TEST_P(StateFile, ALoadedRunContinuesBitForBit) {
  const test::ScratchFolder folder;
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    Simulation original(classic_on(61), {GetParam(), precision});
    run_until(original, 10);
    original.paint_scar({Shape::disc({0.3, 0.3}, 0.1)});
    original.add_pacemaker(Shape::disc({0.1, 0.9}, 0.05), 17.3);
    original.ease_parameters_to({.m1 = 0.2});
    run_until(original, 30);
    const SavedState saved =
        read_state(folder.write("a.rotor", encode_state({original.checkpoint(host_backend()), original.setup()})));
    Simulation loaded(saved.checkpoint, saved.setup);
    run_until(original, 150);
    run_until(loaded, 150);
    EXPECT_EQ(loaded.time(), original.time());
    EXPECT_TRUE(bits_of(loaded.tissue()) == bits_of(original.tissue()));
  }
}

TEST(SavedFiles, ACutDamagedOrForeignStateIsRefusedByName) {
  const test::ScratchFolder folder;
  const std::string whole = read_file("tests/data/cardiac/version-1.rotor", 100'000);
  const auto error = [&](const std::string& bytes) {
    return refusal([&] { read_state(folder.write("bad.rotor", bytes)); });
  };
  for (std::size_t length = 12; length < whole.size(); length += 97) {
    EXPECT_THAT(error(whole.substr(0, length)), AllOf(HasSubstr("bad.rotor"), HasSubstr("cut short"))) << length;
  }
  std::string flipped = whole;
  flipped[whole.size() - 500] ^= 1;
  EXPECT_THAT(error(flipped), HasSubstr("checksum"));
  EXPECT_THAT(error("\x89PNG\r\n and so on"), HasSubstr("not a Rotor state"));
  EXPECT_THAT(error("Rotor state 3\n{}\n"), HasSubstr("newer Rotor"));
  EXPECT_THAT(error("Rotor state 1\n{}\n"), HasSubstr("its header has no \"scenario\""));
}

// These files were saved by the first release and must never be rewritten.
TEST(SavedFiles, OfVersion1StillOpen) {
  const Scenario scenario = read_scenario_file("tests/data/cardiac/version-1.toml");
  EXPECT_EQ(scenario.stimuli.at(0).every, 17.3);
  EXPECT_EQ(scenario.scars.at(0).shape.radius, 0.1);
  const SavedState state = read_state("tests/data/cardiac/version-1.rotor");
  EXPECT_TRUE(*state.checkpoint.run_state.scenario == scenario);
  Simulation again(scenario, state.setup);
  again.advance(state.checkpoint.run_state.steps);
  EXPECT_EQ(again.time(), state.checkpoint.run_state.time);
  EXPECT_LT(largest_difference(again.tissue(), state.checkpoint.tissue), 1e-4);
}

}  // namespace
}  // namespace rotor::cardiac
