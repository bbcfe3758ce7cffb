#include <nlohmann/json.hpp>
#include <sstream>

#include "support/files.hpp"
#include "tests/app/command.hpp"
#include "tests/helpers/helpers.hpp"

namespace rotor::app {
namespace {

using nlohmann::json;
using testing::HasSubstr;

const std::string formula = "tests/data/membrane/satlib_style.cnf";
const std::string examples = "assets/membrane/examples/";

using test::Outcome;
using test::rotor;

json psys(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"psys", "--json"});
  const Outcome outcome = rotor(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return json::parse(outcome.out);
}

TEST(Psys, SolvesAFormulaWithEitherFamilyAndEngine) {
  for (const char* engine : {"generic", "specific"}) {
    const json active = psys({formula, "--engine", engine});
    EXPECT_EQ(active["steps"], 42);
    EXPECT_EQ(active["halted"], true);
    EXPECT_EQ(active["membranes"], 33);
    EXPECT_EQ(active["environment"], json({{"t", 1}, {"yes", 1}}));
    EXPECT_EQ(active["skin"], json({{"d{32}", 32}}));
    EXPECT_EQ(active["satisfiable"], true);
    EXPECT_GT(active["seconds"], 0);
    const json tissue = psys({formula, "--engine", engine, "--family", "tissue"});
    EXPECT_EQ(tissue["steps"], 62);
    EXPECT_EQ(tissue["environment"], json({{"yes", 1}}));
    EXPECT_EQ(tissue["assignment"], json({1, -2, 3, -4, 5}));
  }
  EXPECT_THAT(rotor({"psys", formula}).out, testing::StartsWith("Satisfiable: x1, x3, x5 true; x2, x4 false\n"));
}

TEST(Psys, Factors) {
  EXPECT_EQ(psys({"--factor", "143"})["factors"], json({11, 13}));
  EXPECT_EQ(psys({"--factor", "049"})["factors"], json({7, 7}));
  EXPECT_EQ(psys({"--factor", "13", "--engine", "generic"})["factors"], json::array());
  EXPECT_EQ(psys({"--factor", "12"})["factor_pairs"].dump(), "[[2,6],[3,4]]");
}

TEST(Psys, StopsWhereAskedAndKnowsWhetherThatIsTheEnd) {
  const json early = psys({formula, "--steps", "41"});
  EXPECT_EQ(early["halted"], false);
  EXPECT_TRUE(early["satisfiable"].is_null());
  EXPECT_EQ(psys({formula, "--steps", "42"})["halted"], true);
  EXPECT_EQ(psys({formula, "--steps", "0"})["membranes"], 2);
}

TEST(Psys, TracesInTheReferenceLayout) {
  const json reference = json::parse(read_file("tests/data/membrane/traces/A_sat_n2.json", 100'000))["trace"];
  const json run = psys({"assets/membrane/families/sat_active.pli", "--trace"});
  EXPECT_EQ(run["version"], 1);
  ASSERT_EQ(run["trace"].size(), reference.size());
  for (std::size_t t = 0; t < reference.size(); ++t) {
    EXPECT_EQ(run["trace"][t]["t"], t);
    EXPECT_EQ(run["trace"][t]["env"], reference[t]["env"]);
    EXPECT_TRUE(std::ranges::is_permutation(run["trace"][t]["membranes"], reference[t]["membranes"]));
  }
  EXPECT_EQ(run["trace"][1]["parents"], json({-1, 0, 0}));
  EXPECT_THAT(rotor({"psys", examples + "rule_types.pli", "--trace"}).out,
              HasSubstr("step 1\n  environment: #\n  0: [#]'1\n  1: +[a*2, b]'2 in 0\n"));
}

TEST(Psys, ASeedRepeatsItsChoices) {
  const auto trace = [](const char* seed) {
    return psys({examples + "choice.pli", "--trace", "--seed", seed})["trace"];
  };
  EXPECT_EQ(trace("1"), trace("1"));
  EXPECT_NE(trace("1"), trace("2"));
}

TEST(Psys, ReportsTheLastWholeStepAtALimit) {
  const Outcome outcome = rotor({"psys", examples + "doubling.pli", "--memory", "100kB", "--json", "--trace"});
  EXPECT_EQ(outcome.status, 1);
  const json run = json::parse(outcome.out);
  EXPECT_EQ(run["membranes"], 1 + (1 << run["steps"].get<int>()));
  EXPECT_EQ(run["halted"], false);
  EXPECT_THAT(outcome.err, HasSubstr("stopped after step " + run["steps"].dump() + ": the next step would outgrow"));
}

TEST(Psys, StopsAModelThatNeverHalts) {
  const test::ScratchFolder folder;
  const Outcome outcome =
      rotor({"psys", folder.write("loop {}.pli", "@model<transition> def main() { @mu = [a]'1; [a --> a]'1; }")});
  EXPECT_THAT(outcome.out, HasSubstr("100000 (not halted)"));
  EXPECT_THAT(outcome.err, HasSubstr("give --steps"));
}

TEST(Psys, SuggestsASeedAtALimitOnlyIfRulesCompeted) {
  const test::ScratchFolder folder;
  const std::string model =
      folder.write("m.pli", "@model<transition> def main() { @mu = [a]'1; [a --> a*2]'1; [a --> b]'1; }");
  EXPECT_THAT(rotor({"psys", model}).err, HasSubstr("--seed chooses otherwise"));
  EXPECT_THAT(rotor({"psys", examples + "fibonacci.pli"}).err, testing::Not(HasSubstr("--seed")));
  EXPECT_EQ(rotor({"psys", examples + "choice.pli"}).err, "");
}

TEST(Psys, RefusesBadInputWithStatusTwoAndNoOutput) {
  const test::ScratchFolder folder;
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{"psys"}, "needs FILE.pli"},
      {{"psys", "missing.pli"}, "cannot read missing.pli"},
      {{"psys", "CMakeLists.txt"}, "neither a .pli nor a .cnf"},
      {{"psys", folder.write("bad.cnf", "p cnf 1 1\n2 0\n"), "--json"}, "bad.cnf:2:1"},
      {{"psys", folder.write("big.cnf", "p cnf 60 1\n2 0\n"), "--engine", "generic", "--json"}, "membranes"},
      {{"psys", formula, "--factor", "6"}, "excludes"},
      {{"psys", "--factor", "3"}, "from 4 to"},
      {{"bench", "--json", "psys"}, "must come after"},
      {{"psys", formula, "--steps", "-1"}, "--steps"},
      {{"psys", formula, "--seed", "-1"}, "--seed"},
      {{"psys", examples + "squares.pli", "--family", "tissue"}, ".cnf file only"},
      {{"psys", examples + "squares.pli", "--engine", "specific"}, "generic engine"},
      {{"psys", examples + "squares.pli", "--device", "gpu"}, "transition system"}};
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = rotor(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST(Psys, RunsOnTheGpuOrSaysThatThereIsNone) {
  const Outcome outcome = rotor({"psys", formula, "--device", "gpu"});
  EXPECT_EQ(outcome.status, gpu::device().available() ? 0 : 2);
  EXPECT_THAT(outcome.out + outcome.err,
              HasSubstr(gpu::device().available() ? "specific on gpu" : "needs an NVIDIA GPU"));
}

TEST(Psys, FactorsInBatchesWhatDoesNotFit) {
  const json result = psys({"--factor", "1023", "--memory", "100kB"});
  EXPECT_EQ(result["factor_pairs"], json({{3, 341}, {11, 93}, {31, 33}}));
  EXPECT_EQ(result["membranes"], (1 << 14) + 1);
  EXPECT_LE(result["bytes"], 100'000);
  EXPECT_EQ(psys({"--factor", "1023", "--memory", "100kB", "--steps", "12"})["membranes"], (1 << 12) + 1);
}

TEST(PsysBench, RunsTheDensityExperimentAndRecordsItOnlyWithAGpu) {
  const test::ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "card.json";
  EXPECT_THAT(rotor({"bench", "psys", "--density", "--variables", "4"}).out, HasSubstr("Toy, full"));
  EXPECT_EQ(rotor({"bench", "psys", "--density", "--variables", "4", "--record", file}).status,
            gpu::device().available() ? 0 : 2);
  EXPECT_EQ(exists(file), gpu::device().available());
}

TEST(PsysBench, ReportsEachEngineAsATableCsvAndJson) {
  const auto bench = [](std::vector<std::string> format) {
    format.insert(format.begin(), {"bench", "psys", "--variables", "4", "--factor", "6", "--device", "cpu"});
    return rotor(format).out;
  };
  const json results = json::parse(bench({"--json"}))["results"];
  ASSERT_EQ(results.size(), 6);
  EXPECT_EQ(results[0]["engine"], "generic");
  EXPECT_EQ(results[0]["steps"], 39);
  EXPECT_GT(results[0]["seconds_on_all_threads"], 0);
  EXPECT_EQ(results[3]["engine"], "specific");
  EXPECT_LT(results[3]["bytes"], results[0]["bytes"]);
  EXPECT_THAT(bench({"--csv"}), testing::AllOf(testing::StartsWith("family,size,engine,device,steps,"),
                                               HasSubstr("\nfactor,6,specific,cpu,28,17,")));
  EXPECT_THAT(bench({}), HasSubstr("6 = 2 × 3"));
}

}  // namespace
}  // namespace rotor::app
