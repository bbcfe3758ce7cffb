#include <nlohmann/json.hpp>

#include "tests/app/command.hpp"
#include "tests/helpers/helpers.hpp"

namespace rotor::app {
namespace {

using testing::AllOf;
using testing::HasSubstr;

nlohmann::json json_of(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const test::Outcome outcome = test::rotor(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return nlohmann::json::parse(outcome.out);
}

TEST(CellCommand, MeasuresTheLastBeat) {
  const nlohmann::json json = json_of({"cell", "aliev-panfilov", "--cycle", "100", "--beats", "10"});
  EXPECT_NEAR(json["apd90"], 46.496, 0.2);
  EXPECT_NEAR(json["peak"], 0.9864, 0.002);
  EXPECT_EQ(json["beats"].size(), 10);
  EXPECT_EQ(json["states"], nlohmann::json({{"membrane.E", 0}, {"membrane.R", 0}}));
  EXPECT_EQ(json["derivatives"].size(), 2);
}

TEST(CellCommand, MeasuresVelocityAndRestitution) {
  const nlohmann::json json = json_of({"cell", "--measure", "cv,restitution", "mitchell-schaeffer", "--cycle", "400"});
  EXPECT_NEAR(json["cv"], 0.3339, 0.003);
  EXPECT_EQ(json["restitution"][0]["cycle"], 400);
  EXPECT_NEAR(json["restitution"][0]["apd90"], 247.96, 0.5);
  EXPECT_GT(json["restitution"][1]["slope"], 0);
  // Four times the diffusion on cells twice as long is the same cable.
  const nlohmann::json scaled =
      json_of({"cell", "mitchell-schaeffer", "--measure", "cv", "--dx", "0.5", "--diffusion", "0.4", "--dt", "0.05"});
  EXPECT_NEAR(scaled["cv"], 2 * json["cv"].get<double>(), 1e-9);
}

TEST(CellCommand, PrintsForPeople) {
  EXPECT_THAT(test::rotor({"cell", "beeler-reuter"}).out,
              AllOf(HasSubstr("2 by Euler, 6 by Rush-Larsen"), HasSubstr("dt     0.02 ms"), HasSubstr("APD90  286.0")));
  EXPECT_THAT(test::rotor({"cell", "beeler-reuter", "--print-kernel"}).out, HasSubstr("__global__"));
}

TEST(CellCommand, APrintedModelIsAFileWithTheSameResults) {
  const test::ScratchFolder folder;
  const std::string text = test::rotor({"cell", "fenton-karma-6", "--set", "tau_d=0.3", "--print-model"}).out;
  const std::string file = folder.write("mine.mmt", text);
  const nlohmann::json from_file = json_of({"cell", file, "--measure", "cv"});
  EXPECT_EQ(from_file, json_of({"cell", "fenton-karma-6", "--set", "membrane.tau_d=0.3", "--measure", "cv"}));
  EXPECT_GT(from_file["cv"], 1.1 * 0.3056);
}

TEST(CellCommand, GivesTheDerivativesOfAModelThatIsNoCell) {
  const test::ScratchFolder folder;
  const std::string file = folder.write("growth.mmt", "[[model]]\nname: caf\xE9\np.n = 2\n[p]\ndot(n) = n * (5 - n)\n");
  const nlohmann::json json = json_of({"cell", file});
  EXPECT_EQ(json["derivatives"]["p.n"], 6);
  EXPECT_TRUE(json["apd90"].is_null());
  const test::Outcome asked = test::rotor({"cell", file, "--measure", "apd"});
  EXPECT_EQ(asked.status, 2);
  EXPECT_THAT(asked.err, HasSubstr("label membrane_potential"));
}

TEST(CellCommand, RefusesBadInput) {
  const test::ScratchFolder folder;
  const std::string broken = folder.write("broken.mmt", "[[model]]\nc.V = 0\n[c]\ndot(V) = 1 + * 2\n");
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{"cell", broken}, "broken.mmt:4: expected a number, a name or '(', but found '*'\n    dot(V) = 1 + * 2"},
      {{"cell", "hodgkin"}, "one of aliev-panfilov"},
      {{"cell", "ten-tusscher", "--measure", "speed"}, "--measure"},
      {{"cell", "ten-tusscher", "--dt", "0"}, "--dt must be a number above 0"},
      {{"cell", "ten-tusscher", "--dt", "0,5"}, "comma"},
      {{"cell", "ten-tusscher", "--dt", "1e-9"}, "lengthen dt"},
      {{"cell", "ten-tusscher", "--dt", "5"}, "blows up"},
      {{"cell", "ten-tusscher", "--cycle", "0.5"}, "longer than the pulse"},
      {{"cell", "ten-tusscher", "--beats", "0"}, "--beats"},
      {{"cell", "ten-tusscher", "--set", "gX=1"}, "no constant 'gX'"},
      {{"cell", "ten-tusscher", "--set", "gNa"}, "NAME=VALUE"},
      {{"cell", "aliev-panfilov", "--measure", "cv", "--dt", "0.1", "--dx", "0.001"}, "too long for diffusion"},
      {{"bench", "cell", "--shape", "8x256"}, "ROWSxTHREADS"},
  };
  for (const auto& [arguments, message] : cases) {
    const test::Outcome outcome = test::rotor(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(outcome.out, "");
  }
}

TEST(CellBench, TimesAModelAndMeasuresItsError) {
  const nlohmann::json row = json_of({"bench", "cell", "fitzhugh-nagumo", "-n", "64", "--error"})["results"][0];
  EXPECT_GT(row["cells_per_second"], 0);
  EXPECT_GT(row["error"], 0);
  EXPECT_LT(row["error"], 1e-4);
}

}  // namespace
}  // namespace rotor::app
