#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "tests/app/command.hpp"
#include "tests/helpers/helpers.hpp"

// `rotor psys` on spiking and probabilistic systems.
namespace rotor::app {
namespace {

using nlohmann::json;
using test::rotor;
using testing::HasSubstr;

const std::string model_inputs = "tests/data/membrane/inputs/";
const std::string sorter = "assets/membrane/spiking/sorter.pli", wolves = "assets/membrane/populations/wolves.pli";

json model_result(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"psys", "--json"});
  const test::Outcome outcome = rotor(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return json::parse(outcome.out);
}

TEST(PsysModels, RunsASpikingSystemOfEitherFormat) {
  const json result = model_result({model_inputs + "closed-neuron.pli", "--trace"});
  EXPECT_EQ(result["steps"], 6);
  EXPECT_EQ(result["halted"], true);
  EXPECT_EQ(result["spikes"], json({{"1", 0}, {"2", 0}, {"3", 2}}));
  EXPECT_EQ(result["output"], "001001");
  EXPECT_EQ(result["trace"][1]["spikes"]["1"], 2);
  const json stopped = model_result({model_inputs + "weighted.json", "--steps", "3"});
  EXPECT_EQ(stopped["output"], "006");
  EXPECT_EQ(stopped["halted"], false);
  EXPECT_THAT(rotor({"psys", model_inputs + "weighted.json"}).out, HasSubstr("output o     00633\n"));
  EXPECT_EQ(model_result({"--set", "n=9", sorter})["spikes"]["o{1}"], 9);
}

TEST(PsysModels, GivesMeansOverRunsOfEveryKindOfSystem) {
  const json shared = model_result({model_inputs + "competition.pli", "--runs", "2000", "--steps", "1"});
  EXPECT_EQ(shared["mean"]["R"], 5);
  EXPECT_NEAR(shared["sd"]["y"], 14.5, 1);
  EXPECT_NEAR(model_result({model_inputs + "competition.pli", "--runs", "2000", "--rounds", "1"})["mean"]["R"], 4, 0.1);
  EXPECT_EQ(model_result({sorter, "--runs", "3"})["mean"]["o{1}"], 5);
  const json evens = model_result({"assets/membrane/examples/evens.pli", "--runs", "2000"});
  EXPECT_NEAR(evens["mean"]["b"], 4, 0.4) << "each of two a goes on once on average";
  EXPECT_EQ(evens["halted"], true);
}

TEST(PsysModels, SavesPopulationsOverTimeAsCsv) {
  const test::ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "wolves.csv";
  EXPECT_EQ(
      model_result({wolves, "--runs", "5", "--set", "released=0", "--populations", "wolf elk", "--csv", file})["steps"],
      240);
  const std::string text = read_file(file, 100'000);
  EXPECT_THAT(text, testing::StartsWith("step,wolf mean,wolf sd,elk mean,elk sd\n0,0,0,1200,0\n4,0,0,"));
  EXPECT_THAT(text, HasSubstr("\n240,0,0,"));
}

TEST(PsysModels, RefusesFlagsThatDoNotFit) {
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{"psys", sorter, "--set", "m=3"}, "no variable called m"},
      {{"psys", sorter, "--set", "n"}, "NAME=VALUE"},
      {{"psys", sorter, "--set", "n=many"}, "many"},
      {{"psys", sorter, "--rounds", "1"}, "probabilistic model only"},
      {{"psys", sorter, "--engine", "specific"}, "specific engines"},
      {{"psys", wolves, "--trace"}, "use --csv"},
      {{"psys", wolves, "--runs", "0"}, "--runs"},
      {{"psys", wolves, "--set", "hunting=2"}, "wolves.pli:"},
      {{"psys", model_inputs + "weighted.json", "--set", "n=1"}, ".pli file only"}};
  for (const auto& [arguments, message] : cases) {
    const test::Outcome outcome = rotor(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST(PsysModels, BenchmarksAgreeAcrossProcessors) {
  for (const std::string& table : {rotor({"bench", "spiking", "--sort", "8", "--neurons", "100", "--steps", "5"}).out,
                                   rotor({"bench", "populations", "--runs", "2"}).out}) {
    EXPECT_THAT(table, HasSubstr(gpu::device().available() ? "equal" : "with loading"));
    EXPECT_THAT(table, testing::Not(HasSubstr("DIFFERENT")));
  }
}

}  // namespace
}  // namespace rotor::app
