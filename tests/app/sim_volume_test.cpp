#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "tests/app/command.hpp"
#include "tests/helpers/helpers.hpp"

namespace rotor::app {
namespace {
using testing::HasSubstr;

nlohmann::json sim_scenario(const std::string& scenario, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"sim", "--json", "--scenario", scenario});
  const test::Outcome run = test::rotor(arguments);
  EXPECT_EQ(run.status, 0) << run.err;
  return nlohmann::json::parse(run.out);
}

// A separate solver gave 134.75 ms on these voxels.
TEST(SimVolume, RunsNiederersBenchmark) {
  const nlohmann::json run = sim_scenario("niederer", {"--dx", "0.5", "--dt", "0.05"});
  EXPECT_EQ(run["grid"], nlohmann::json({40, 14, 6}));
  EXPECT_EQ(run["activation"].size(), 9);
  EXPECT_NEAR(run["activation"]["P1"], 1.25, 0.1);
  EXPECT_NEAR(run["activation"]["P8"], 134.75, 0.5);
}

TEST(SimVolume, SaysWhichPointsTheWaveHasNotReached) {
  EXPECT_TRUE(sim_scenario("niederer", {"--dx", "0.5", "-t", "3"})["activation"]["P8"].is_null());
  EXPECT_THAT(test::rotor({"sim", "--scenario", "niederer", "--dx", "0.5", "-t", "3"}).out,
              testing::ContainsRegex("P1 *: 1.2[0-9] ms.*P8 *: never"));
}

TEST(SimVolume, WritesFilesThatOpenAgain) {
  const test::ScratchFolder folder;
  const std::string state = folder.path() / "a.rotor", image = folder.path() / "a.vti",
                    traces = folder.path() / "a.csv";
  const nlohmann::json whole = sim_scenario("scroll", {"-n", "30", "-t", "20"});
  sim_scenario("scroll", {"-n", "30", "-t", "10", "--save", state, "--vtk", image, "--field", "activation", "--traces",
                          traces, "--png", folder.path() / "a.png"});
  EXPECT_EQ(sim_scenario(state, {"-t", "20"})["l2norm"], whole["l2norm"]);
  EXPECT_EQ(sim_scenario(image, {"-n", "30", "-t", "1"})["cells"], whole["cells"]);
  EXPECT_THAT(read_file(traces, 10'000), HasSubstr("probe4_r,filament_length\n"));
}

TEST(SimVolume, TakesAnyModel) {
  for (const char* const model : {"aliev-panfilov", "fitzhugh-nagumo", "beeler-reuter"})
    EXPECT_GT(sim_scenario("tachycardia", {"--model", model, "-n", "20", "-t", "2"})["max"], 0) << model;
}

TEST(SimVolume, RefusesBadFlagsBeforeItRuns) {
  const auto why = [](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"sim", "--scenario", "niederer"});
    const test::Outcome run = test::rotor(arguments);
    EXPECT_EQ(run.status, 2);
    EXPECT_EQ(run.out, "");
    return run.err;
  };
  EXPECT_THAT(why({"--dx", "0.002"}), HasSubstr("too large"));
  EXPECT_THAT(why({"--dx", "0.5", "-n", "40"}), HasSubstr("not both"));
  EXPECT_THAT(why({"--dx", "0.1", "--dt", "0.05"}), HasSubstr("not stable"));
  EXPECT_THAT(why({"--vtk", "a.vti", "--field", "nothing"}), HasSubstr("membrane.V"));
  EXPECT_THAT(why({"--kernel", "v3"}), HasSubstr("Aliev-Panfilov"));
}

TEST(BenchVolume, CountsTheCellsOfTheShapeAlone) {
  const test::Outcome run = test::rotor({"bench", "volume", "fenton-karma-1", "-n", "14", "--ventricle", "--json"});
  const nlohmann::json result = nlohmann::json::parse(run.out)["results"][0];
  EXPECT_EQ(result["cells"], sim_scenario("heartbeat", {"-n", "14", "-t", "1"})["cells"]);
  EXPECT_GT(result["cells_per_second"], 0);
}

}  // namespace
}  // namespace rotor::app
