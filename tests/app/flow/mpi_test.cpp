#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "rotor_flow_build.hpp"
#include "sim/flow/analysis.hpp"
#include "sim/flow/trace_file.hpp"
#include "support/child_process.hpp"
#include "support/files.hpp"
#include "support/limited_run.hpp"
#include "tests/helpers/helpers.hpp"

namespace rotor::app {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using Words = std::vector<std::string>;

// Its scars and its pacemaker lie across the blocks' borders.
constexpr const char* scarred_scenario = R"(version = 2
n = 101
[[scar]]
from = [0.2, 0.1]
to = [0.8, 0.7]
radius = 0.02
[[scar]]
from = [0.5, 0.4]
to = [0.5, 0.4]
radius = 0.08
erase = true
[[stimulus]]
centre = [0.34, 0.5]
radius = 0.1
at = 7
every = 31
)";

class Mpi : public testing::Test {
 protected:
  void SetUp() override {
    if (!ROTOR_HAS_MPI || !ChildProcess::can_start({"mpirun", "--version"})) GTEST_SKIP() << "needs Open MPI";
    folder.write("scarred.toml", scarred_scenario);
  }

  // With 0 ranks, there is no launcher.
  RunOutcome sim(int ranks, const Words& flags, const Words& more = {}) const {
    Words command{"mpirun",
                  "--allow-run-as-root",
                  "--oversubscribe",
                  "--mca",
                  "btl",
                  "self,vader",
                  "--mca",
                  "pml",
                  "ob1",
                  "--mca",
                  "btl_vader_single_copy_mechanism",
                  "none",
                  "-np",
                  std::to_string(ranks)};
    if (ranks == 0) command.clear();
    command.insert(command.end(), {std::filesystem::canonical("/proc/self/exe").parent_path() / "../rotor", "sim"});
    command.insert(command.end(), flags.begin(), flags.end());
    command.insert(command.end(), more.begin(), more.end());
    return run_limited(command, folder.path(), {120});
  }

  json report(int ranks, const Words& flags, Words more = {}) const {
    more.emplace_back("--json");
    const RunOutcome outcome = sim(ranks, flags, more);
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    const std::size_t start = outcome.output.find("{\"iterations");
    EXPECT_EQ(start, outcome.output.rfind("{\"iterations"));
    return json::parse(outcome.output.substr(start, outcome.output.find('\n', start) - start));
  }

  std::string file(const std::string& name) const { return read_file(folder.path() / name, 1 << 25); }

  void expect_as_one_process(int px, int py, const Words& flags) const {
    SCOPED_TRACE(fmt::format("{} x {}", px, py));
    const json one = report(0, flags, {"--save", "one.rotor", "--png", "one.png"});
    const json many =
        report(px * py, flags,
               {"--save", "many.rotor", "--png", "many.png", "-x", std::to_string(px), "-y", std::to_string(py)});
    for (const char* key : {"iterations", "max", "l2norm", "tips", "time"}) EXPECT_EQ(many[key], one[key]) << key;
    EXPECT_TRUE(file("many.rotor") == file("one.rotor"));
    EXPECT_TRUE(file("many.png") == file("one.png"));
  }

  void expect_one_refusal(const RunOutcome& outcome, const std::string& words, int status = 2) const {
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.output, HasSubstr(words));
    EXPECT_EQ(outcome.output.find(words), outcome.output.rfind(words));
  }

  test::ScratchFolder folder;
};

TEST_F(Mpi, EveryGeometryGivesTheBitsOfOneProcess) {
  for (const auto& [px, py] : {std::pair{1, 2}, {2, 1}, {2, 2}, {3, 2}})
    expect_as_one_process(px, py, {"--scenario", "scarred.toml", "-t", "60", "--kernel", "cpu"});
}

TEST_F(Mpi, CountsTheTipsOfASpiralOnThreadsInF32) {
  const Words flags{"-n", "131", "-t", "150", "--precision", "f32", "--kernel", "cpu", "-o", "2"};
  expect_as_one_process(2, 2, flags);
  EXPECT_GT(report(0, flags)["tips"], 0);
}

TEST_F(Mpi, AHaloMayBeDeeperThanABlock) { expect_as_one_process(3, 2, {"-n", "7", "-t", "20", "--kernel", "cpu"}); }

TEST_F(Mpi, RanksSharingAGpuGiveTheBitsOfV5) {
  SKIP_WITHOUT_GPU();
  for (const int ranks : {2, 4}) {
    const Words flags{"--scenario", "scarred.toml", "-n", "1201", "-t", "8", "--kernel", "v5"};
    report(0, flags, {"--save", "one.rotor"});
    report(ranks, flags, {"--save", "many.rotor"});
    EXPECT_TRUE(file("many.rotor") == file("one.rotor")) << ranks;
  }
}

TEST_F(Mpi, GoesOnFromASavedStateAndWritesTheSameTraces) {
  report(0, {"--scenario", "scarred.toml", "-t", "20", "--kernel", "cpu", "--save", "start.rotor"});
  const Words flags{"--scenario", "start.rotor", "-t", "45", "--kernel", "cpu"};
  expect_as_one_process(3, 2, flags);
  report(0, flags, {"--traces", "one.csv"});
  report(2, flags, {"--traces", "many.csv"});
  EXPECT_EQ(file("many.csv"), file("one.csv"));

  std::string damaged = file("start.rotor");
  damaged[damaged.size() / 2] ^= 1;
  folder.write("start.rotor", damaged);
  expect_one_refusal(sim(2, flags), "the checksum is wrong");
}

TEST_F(Mpi, WithoutCommunicationNoTimeGoesOnItAndTheResultIsWrong) {
  const Words flags{"-n", "90", "-t", "30"};
  const json with = report(2, flags), without = report(2, flags, {"-k"});
  EXPECT_GT(with["communication_seconds"], 0);
  EXPECT_EQ(without["communication_seconds"], 0);
  EXPECT_NE(without["l2norm"], with["l2norm"]);
}

TEST_F(Mpi, RefusesOnceWhatRanksCannotDo) {
  expect_one_refusal(sim(3, {"-x", "2", "-y", "2"}), "-x 2 -y 2 needs 4 ranks, but the job has 3");
  expect_one_refusal(sim(2, {"--model", "fitzhugh-nagumo"}), "only a sheet of Aliev-Panfilov");
  expect_one_refusal(sim(2, {"--png", "no/folder.png"}), "cannot write no/folder.png", 1);
}

TEST_F(Mpi, ARankThatFailsEndsTheJobAndLeavesTheOldFile) {
  folder.write("kept.csv", "kept");
  const std::string rotor = std::filesystem::canonical("/proc/self/exe").parent_path() / "../rotor";
  const RunOutcome outcome = run_limited(
      {"mpirun", "--allow-run-as-root", "--oversubscribe", "-np", "2", "sh", "-c",
       R"(if [ "$OMPI_COMM_WORLD_RANK" = 1 ]; then ulimit -t 1; fi; exec "$0" sim -t 1e6 --kernel cpu --traces kept.csv)",
       rotor},
      folder.path(), {120});
  EXPECT_FALSE(outcome.timed_out);
  EXPECT_NE(outcome.status, 0);
  EXPECT_EQ(file("kept.csv"), "kept");
  for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
    EXPECT_NE(entry.path().extension(), ".part");
}

TEST_F(Mpi, SavesATimelineWithEveryHalo) {
  report(4, {"-n", "100", "-t", "20", "-x", "2", "-y", "2", "--kernel", "cpu", "--timeline", "run.flow"});
  const flow::Trace trace = flow::load_trace(folder.path() / "run.flow");
  EXPECT_EQ(trace.places.size(), 4);
  // In each of four passes, a rank gets two sides and a corner, of two fields of doubles.
  EXPECT_EQ(flow::traffic_of(trace).copied(), 4 * 4 * (2 * 50 * 12 + 12 * 12) * 2 * sizeof(double));
}

}  // namespace
}  // namespace rotor::app
