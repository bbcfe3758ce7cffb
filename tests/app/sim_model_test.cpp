#include <nlohmann/json.hpp>

#include "support/embedded.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/app/command.hpp"
#include "tests/helpers/helpers.hpp"

namespace rotor::app {
namespace {
using testing::HasSubstr;
using Arguments = std::vector<std::string>;

nlohmann::json sim_model(const std::string& model, Arguments arguments) {
  arguments.insert(arguments.begin(), {"sim", "--json", "--model", model});
  const test::Outcome run = test::rotor(arguments);
  EXPECT_EQ(run.status, 0) << run.err;
  return nlohmann::json::parse(run.out);
}

TEST(SimModel, AlievPanfilovByNameIsCardiacsimAndFromItsFileComesClose) {
  EXPECT_NEAR(sim_model("aliev-panfilov", {"-n", "101", "-t", "30"})["l2norm"], 0.62501330777271547, 1e-12);
  const test::ScratchFolder folder;
  const std::string file = folder.write("ap.mmt", embedded("assets/cells/aliev-panfilov.mmt"));
  const Arguments small{"--scenario", "classic", "-n", "60", "--dx", "0.005", "--dt", "0.01", "-t", "10"};
  const nlohmann::json from_file = sim_model(file, small), by_name = sim_model("aliev-panfilov", small);
  EXPECT_EQ(from_file["iterations"], 1000);
  EXPECT_EQ(by_name["iterations"], 1000);
  EXPECT_NEAR(from_file["l2norm"], by_name["l2norm"], 0.03);
}

TEST(SimModel, WritesItsFilesAndGoesOnFromASavedState) {
  const test::ScratchFolder folder;
  const std::string state = folder.path() / "a.rotor", traces = folder.path() / "a.csv", png = folder.path() / "a.png";
  const Arguments grid{"-n", "32", "--dx", "0.25", "--dt", "0.02"};
  const auto with = [&](Arguments more) {
    more.insert(more.end(), grid.begin(), grid.end());
    return more;
  };
  const nlohmann::json half =
      sim_model("ten-tusscher", with({"-t", "2", "--save", state, "--traces", traces, "--png", png}));
  EXPECT_EQ(half["dx"], 0.25);
  EXPECT_EQ(half["tips"], 1);
  EXPECT_EQ(lines_of(read_file(traces, 10'000)).size(), 3);
  EXPECT_THAT(read_file(png, 100'000), HasSubstr("ten Tusscher"));
  const auto resumed = nlohmann::json::parse(test::rotor({"sim", "--json", "--scenario", state, "-t", "4"}).out);
  EXPECT_EQ(resumed["l2norm"], sim_model("ten-tusscher", with({"-t", "4"}))["l2norm"]);
}

TEST(SimModel, RefusesWhatCannotBeDone) {
  const auto error = [](Arguments arguments) {
    arguments.insert(arguments.begin(), "sim");
    const test::Outcome run = test::rotor(arguments);
    EXPECT_EQ(run.status, 2);
    return run.err;
  };
  EXPECT_THAT(error({"--model", "fenton"}), HasSubstr("fenton-karma-1"));
  EXPECT_THAT(error({"--model", "fenton-karma-1", "--kernel", "strips"}), HasSubstr("hand-written"));
  EXPECT_THAT(error({"--model", "fenton-karma-1", "--emulate", "--kernel", "v3"}), HasSubstr("hand-written"));
  EXPECT_THAT(error({"--model", "fenton-karma-1", "--dx", "0.1", "--dt", "0.1"}), HasSubstr("not stable"));
  EXPECT_THAT(error({"--model", "fenton-karma-1", "--dx", "-1"}), HasSubstr("width"));
  EXPECT_THAT(error({"--dt", "0"}), HasSubstr("--dt must be"));
  EXPECT_THAT(error({"--kernel", "interpreted"}), HasSubstr("--model"));
}

}  // namespace
}  // namespace rotor::app
