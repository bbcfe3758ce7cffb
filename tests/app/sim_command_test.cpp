#include <nlohmann/json.hpp>

#include "sim/cardiac/files/state_file.hpp"
#include "sim/cardiac/kernels/block_shape.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/app/command.hpp"
#include "tests/helpers/helpers.hpp"

namespace rotor::app {
namespace {
using test::rotor;
using testing::HasSubstr;
using Arguments = std::vector<std::string>;

nlohmann::json sim(Arguments arguments) {
  arguments.insert(arguments.begin(), {"sim", "--json"});
  const test::Outcome run = rotor(arguments);
  EXPECT_EQ(run.status, 0) << run.err;
  return nlohmann::json::parse(run.out);
}

TEST(Numbers, AreDecimalWhateverTheirLeadingZeros) {
  EXPECT_EQ(sim({"-n", "0256", "-t", "0.1"})["n"], 256);
  EXPECT_EQ(sim({"-n", "019", "-t", "010"})["iterations"], sim({"-n", "19", "-t", "1e1"})["iterations"]);
  EXPECT_THAT(rotor({"psys", "--factor", "35", "--steps", "010", "--memory", "0900MB"}).out,
              HasSubstr("10 (not halted)"));
  EXPECT_THAT(rotor({"bench", "--kernel", "serial", "-n", "010,020", "--samples", "1", "--csv"}).out,
              HasSubstr("serial,f32,20,"));
}

TEST(Numbers, WithACommaOrInHexadecimalAreRefusedByEveryCommand) {
  for (Arguments arguments : std::vector<Arguments>{{"sim", "-t"},
                                                    {"sim", "-n"},
                                                    {"sim", "--cpu-share"},
                                                    {"sim", "--bx"},
                                                    {"sim", "-v"},
                                                    {"--frames"},
                                                    {"-n"},
                                                    {"bench", "--sample-seconds"},
                                                    {"bench", "rounding", "-t"},
                                                    {"psys", "--factor", "35", "--seed"},
                                                    {"psys", "--factor", "35", "--memory"},
                                                    {"improve", "--seconds"},
                                                    {"flow", "cholesky", "--tiles"},
                                                    {"flow", "bench", "-n"}}) {
    arguments.emplace_back("1,5");
    EXPECT_THAT(rotor(arguments), testing::FieldsAre(2, "", HasSubstr("'1,5' has a comma"))) << arguments.rbegin()[1];
    arguments.back() = "0x10";
    EXPECT_THAT(rotor(arguments), testing::FieldsAre(2, "", HasSubstr("decimal number"))) << arguments.rbegin()[1];
  }
}

TEST(Sim, TakesTheFlagsOfStudentsJobScripts) {
  const test::ScratchFolder folder;
  const std::string file = folder.path() / "run.rotor";
  const auto run = sim({"-n", "500", "--tf=9",   "--n",    "37",      "--t", "20",   "--num", "1",    "--no", "-k",
                        "-v", "2",   "--kernel", "serial", "--block", "8x8", "--bx", "32",    "--sa", file});
  EXPECT_EQ(run["iterations"], 226);
  EXPECT_EQ(run["kernel"], "serial");
  EXPECT_EQ(cardiac::BlockShape::of(cardiac::read_state(file).setup), (cardiac::BlockShape{32, 8}));
  const test::Outcome v3 = rotor({"sim", "--kernel", "serial", "-v", "1", "-v3", "-t", "1", "--json"});
  EXPECT_THAT(v3.out + v3.err, HasSubstr("v3"));
  EXPECT_THAT(rotor({"sim", "--p", "1"}).err, HasSubstr("--plot or --px or --py"));
  EXPECT_THAT(rotor({"sim", "--g"}).err, testing::StartsWith("rotor: --ghosts:"));
  EXPECT_THAT(rotor({"sim", "--gr"}).err, testing::StartsWith("rotor: --grid:"));
  EXPECT_THAT(rotor({"sim", "--scenario", "--tf"}).err, HasSubstr("'--tf'"));
  EXPECT_THAT(rotor({"sim", "--bx", "64", "--by", "64"}).err, HasSubstr("1024 threads"));
}

TEST(Sim, GoesOnFromASavedStateBitForBit) {
  const test::ScratchFolder folder;
  const std::string file = folder.path() / "half.rotor";
  const Arguments start{"--scenario", "paced", "-n", "64", "--precision", "f32", "--kernel", "serial"};
  const auto with = [&](Arguments more) {
    more.insert(more.end(), start.begin(), start.end());
    return sim(more);
  };
  const auto whole = with({"-t", "150"}), first = with({"-t", "70", "--save", file});
  EXPECT_EQ(sim({"--scenario", file})["l2norm"], first["l2norm"]);
  EXPECT_THAT(rotor({"sim", "--scenario", file, "-t", "30"}).err, HasSubstr("already"));
  const auto second = sim({"--scenario", file, "-t", "150", "--save", file});
  for (const char* key : {"max", "l2norm", "time", "kernel", "precision"}) EXPECT_EQ(second[key], whole[key]) << key;
  EXPECT_EQ(first["iterations"].get<int>() + second["iterations"].get<int>(), whole["iterations"]);
  EXPECT_EQ(sim({"--scenario", file, "-t", "151", "-n", "80"})["n"], 80);
}

TEST(Sim, WritesTracesThatLeaveItsResultAlone) {
  const test::ScratchFolder folder;
  const std::string file = folder.path() / "traces.csv";
  const auto run = sim({"--scenario", "stable", "-t", "100", "--traces", file});
  EXPECT_EQ(run["l2norm"], sim({"--scenario", "stable", "-t", "100"})["l2norm"]);
  const auto rows = lines_of<std::string>(read_file(file, 100'000));
  ASSERT_EQ(rows.size(), 201);
  EXPECT_THAT(rows.front(), testing::StartsWith("time,ecg,tips,probe1_e,probe1_r,"));
  EXPECT_THAT(rows.back(),
              testing::MatchesRegex("100.0[0-9]+,[-0-9.e]+," + run["tips"].dump() + ",[-0-9.e]+,[-0-9.e]+,,,,,,"));
}

TEST(Sim, RefusesAnEmptyFileNameBeforeItRuns) {
  for (const char* flag : {"--png", "--save", "--traces"})
    EXPECT_THAT(rotor({"sim", "-t", "1", flag, ""}), testing::FieldsAre(2, "", HasSubstr("empty name"))) << flag;
}

}  // namespace
}  // namespace rotor::app
