#include <nlohmann/json.hpp>
#include <sstream>

#include "app/command_line.hpp"
#include "support/files.hpp"
#include "tests/sim/flow/fixtures.hpp"

namespace rotor::app {
namespace {

using nlohmann::json;
using testing::HasSubstr;

struct Outcome {
  int status = 0;
  std::string out, err;
};

Outcome rotor(const std::vector<std::string>& arguments) {
  std::ostringstream out, err;
  const int status = run_command_line(arguments, out, err);
  return {status, out.str(), err.str()};
}

json result_of(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const Outcome outcome = rotor(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return json::parse(outcome.out);
}

TEST(FlowCommand, TellsTheLessonAndWhetherItIsARecording) {
  const Outcome outcome = rotor({"flow"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr(flow::runtime_unavailable_reason().empty() ? "Run on " : "Recorded on NVIDIA"));
  EXPECT_THAT(outcome.out, HasSubstr("A=0.1 on GPU (Host has 1), B=10 on Host+GPU, C=20 on Host\n"));
  EXPECT_EQ(result_of({"flow"})["recorded"], !flow::runtime_unavailable_reason().empty());
}

TEST(FlowCommand, MovesTasks) {
  EXPECT_EQ(result_of({"flow", "lesson", "--on", "hhhh"})["bytes"]["loaded"], 0);
  const json all_on_gpu = result_of({"flow", "lesson", "--on", "gggg"});
  EXPECT_EQ(all_on_gpu["bytes"]["passed_on"], 0);
  EXPECT_EQ(all_on_gpu["steps"].back()["copies"].size(), 3);
}

TEST(FlowCommand, ReplaysWhatItSaves) {
  const test::ScratchFolder folder;
  const std::string file = folder.path() / "{0}%s.flow";
  const json saved = result_of({"flow", "replay", "cholesky-5-on-4", "--save", file});
  EXPECT_EQ(result_of({"flow", "replay", file}), saved);
  EXPECT_LT(saved["figures"]["residual"], 1e-14);
  EXPECT_THAT(rotor({"flow", "replay", file, "--steps"}).out, HasSubstr("gemm 4,3"));
}

TEST(FlowCommand, RefusesBadInputAndKeepsTheFile) {
  const test::ScratchFolder folder;
  const std::string file = folder.write("kept.flow", "kept");
  const auto expect_refusal = [&](const std::vector<std::string>& arguments, const char* words) {
    const Outcome outcome = rotor(arguments);
    EXPECT_EQ(outcome.status, 2) << words;
    EXPECT_THAT(outcome.err, HasSubstr(words));
    EXPECT_EQ(outcome.out, "");
  };
  expect_refusal({"flow", "lesson", "--on", "gpu", "--save", file}, "four letters");
  expect_refusal({"flow", "heart", "--strips", "0"}, "--strips");
  expect_refusal({"flow", "heart", "--cpu-share", "nan"}, "share of the rows");
  expect_refusal({"flow", "heart", "-n", "2"}, "grid size");
  expect_refusal({"flow", "heart", "--passes", "51"}, "passes");
  expect_refusal({"flow", "cholesky", "--tiles", "99"}, "tiles a side");
  expect_refusal({"flow", "cholesky", "--without", "strip.in"}, "choose from syrk.in");
  expect_refusal({"flow", "heart", "--threads", "2", "--apart"}, "not on threads");
  expect_refusal({"sim", "--timeline", file}, "mpirun");
  expect_refusal({"flow", "replay", file, "--save", file}, "kept.flow: parse error at line 1");
  expect_refusal({"flow", "--json", "bench"}, "--json must come after");
  expect_refusal({"sim", "--kernel", "cpu", "--strips", "2"}, "need --kernel strips");
  EXPECT_EQ(read_file(file, 100), "kept");
}

TEST(FlowCommand, NoRecordingStandsInForOtherSettings) {
  if (flow::runtime_unavailable_reason().empty()) GTEST_SKIP() << "needs a computer where tasks cannot run";
  for (const std::vector<std::string>& arguments : {std::vector<std::string>{"flow", "heart", "-n", "500", "--apart"},
                                                    {"flow", "cholesky", "--places", "3"},
                                                    {"flow", "bench"},
                                                    {"sim", "--kernel", "strips"}}) {
    const Outcome outcome = rotor(arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(flow::runtime_unavailable_reason()));
  }
}

TEST(FlowCommand, RunsOnThreadsWhereThereIsNoGpu) {
  if (flow::runtime_unavailable_reason().empty()) GTEST_SKIP() << "needs a computer where tasks cannot run on a GPU";
  const json live = result_of({"flow", "cholesky", "--tile-size", "32"});
  EXPECT_EQ(live["recorded"], false);
  EXPECT_EQ(live["runtime"], "OpenMP tasks");
  EXPECT_EQ(result_of({"flow", "cholesky", "--places", "2"})["recorded"], true);
}

TEST(FlowCommand, SimGivesV5sNormsInStrips) {
  SKIP_WITHOUT_RUNTIME();
  const json whole = result_of({"sim", "-n", "300", "-t", "20", "--kernel", "v5"});
  const json strips = result_of({"sim", "-n", "300", "-t", "20", "--kernel", "strips", "--strips", "3"});
  EXPECT_EQ(strips["kernel"], "strips");
  EXPECT_EQ(strips["l2norm"], whole["l2norm"]);
  const json with_cpu =
      result_of({"sim", "-n", "300", "-t", "20", "--kernel", "strips", "--cpu-share", "0.2", "-o", "2"});
  EXPECT_NEAR(with_cpu["l2norm"], whole["l2norm"], 1e-12);
}

}  // namespace
}  // namespace rotor::app
