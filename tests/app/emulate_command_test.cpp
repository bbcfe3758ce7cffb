#include <nlohmann/json.hpp>

#include "sim/cardiac/kernels/assignment/version.hpp"
#include "tests/app/command.hpp"
#include "tests/helpers/helpers.hpp"

namespace rotor::app {
namespace {
using test::rotor;
using testing::HasSubstr;

class Emulate : public testing::Test {
 protected:
  void SetUp() override {
    if (const std::string reason = cardiac::emulation_unavailable_reason(); !reason.empty()) GTEST_SKIP() << reason;
  }
};

TEST_F(Emulate, GivesTheReferenceValuesAndNoSpeed) {
  const std::string report = rotor({"sim", "--kernel", "v4", "--emulate", "-n", "37", "-t", "20"}).out;
  EXPECT_THAT(report, HasSubstr("Max: 0.982903 L2norm: 0.533954"));
  EXPECT_THAT(report, HasSubstr("Sustained Gflops Rate       : emulated\n"));
  const auto json = nlohmann::json::parse(
      rotor({"sim", "-v", "1", "--emulate", "--ghosts", "inside", "-n", "37", "-t", "20", "--json"}).out);
  EXPECT_NEAR(json["l2norm"], 0.53395439621155494, 1e-13);
  EXPECT_TRUE(json["cells_per_second"].is_null());
  EXPECT_EQ(json["kernel"], "v1");
  EXPECT_EQ(json["emulated"], true);
}

TEST_F(Emulate, RefusesWhatHasNoMeaning) {
  for (const auto& [arguments, message] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"sim", "--kernel", "v5", "--emulate"}, "v5 cannot be emulated; choose from v1, v2, v3, v4, v4t"},
           {{"sim", "--kernel", "v3", "--emulate", "--copy"}, "--copy needs"},
           {{"sim", "--kernel", "cpu", "--precision", "f32", "--compensate"}, "--compensate needs"},
           {{"sim", "--kernel", "serial", "--ghosts", "launch"}, "--ghosts needs"},
           {{"bench", "--ghosts", "outside"}, "launch or inside"},
           {{"bench", "--kernel", "v3-emulated"}, "no speed"},
           {{"bench", "counts", "--kernel", "cpu"}, "cannot be emulated"}}) {
    const test::Outcome run = rotor(arguments);
    EXPECT_EQ(run.status, 2) << message;
    EXPECT_THAT(run.err, HasSubstr(message));
  }
}

TEST_F(Emulate, CountsShowWhyATallBlockIsSlower) {
  const auto rows = nlohmann::json::parse(
      rotor({"bench", "counts", "--kernel", "v3", "-n", "64", "--block", "32x4,4x32", "--json"}).out)["results"];
  EXPECT_EQ(rows[0]["global_stores"]["sectors"], 1024);
  EXPECT_EQ(rows[1]["global_stores"]["sectors"], 2048);
  EXPECT_THAT(rotor({"bench", "counts", "-n", "48"}).out, testing::ContainsRegex("v4t +f32 +- +0.25"));
}

}  // namespace
}  // namespace rotor::app
