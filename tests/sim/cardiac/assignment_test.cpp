#include "sim/cardiac/kernels/assignment/switches.hpp"
#include "sim/cardiac/kernels/assignment/version.hpp"
#include "sim/cardiac/live/session.hpp"
#include "sim/cardiac/measure/accesses.hpp"
#include "sim/cardiac/measure/benchmark_job.hpp"
#include "support/embedded.hpp"
#include "tests/sim/cardiac/fixtures.hpp"

namespace rotor::cardiac {
namespace {

using testing::HasSubstr;

class Assignment : public testing::Test {
 protected:
  void SetUp() override {
    if (!emulation_unavailable_reason().empty()) GTEST_SKIP() << emulation_unavailable_reason();
  }
};

std::string line_of(const LaunchTrace& launch, int line) {
  std::istringstream text{std::string(embedded("sim/cardiac/kernels/" + launch.source))};
  std::string found;
  for (int i = 0; i < line; ++i) std::getline(text, found);
  return found;
}

// What a lane touches, in order, on the lines that hold some text.
std::vector<CellAccess> cells_of(const LaunchTrace& launch, int warp, int lane, std::string_view text) {
  std::vector<CellAccess> cells;
  for (const emulator::LineStep& step : launch.trace.warps[warp]) {
    if (line_of(launch, step.line).find(text) == std::string::npos) continue;
    for (const emulator::TracedAccess& access : step.accesses) {
      if (emulator::has_lane(access.lanes, lane)) cells.push_back(launch.cell_of(access, lane));
    }
  }
  return cells;
}

TEST_F(Assignment, TheSwitchesChangeNoBit) {
  const Tissue start = noisy_tissue(45, Precision::f64, true);
  for (const char* version : version_names) {
    for (const std::string& name : {std::string(version), emulated_name(version)}) {
      if (!find_kernel(name).unavailable_reason().empty()) continue;
      const std::string expected = bits_of(stepped(start, {name}, 5));
      for (const cardiac::Setup& setup :
           {with_ghosts({name}, "launch"), with_ghosts({name}, "inside"), cardiac::Setup{name}.with(copy_option, 1)}) {
        EXPECT_TRUE(bits_of(stepped(start, setup, 5)) == expected) << name;
      }
    }
  }
}

TEST_F(Assignment, V4tGivesTheSameBitsHoweverItsStepsAreSplit) {
  const Tissue start = noisy_tissue(50, Precision::f32, false);
  for (const char* name : {"v4t", "v4t-emulated"}) {
    if (!find_kernel(name).unavailable_reason().empty()) continue;
    EXPECT_TRUE(bits_of(stepped(stepped(start, {name}, 3), {name}, 6)) == bits_of(stepped(start, {name}, 9))) << name;
  }
}

TEST_F(Assignment, TheEmulatorAgreesWithTheCard) {
  SKIP_WITHOUT_GPU();
  double largest = 0;
  for (const char* version : version_names) {
    for (const bool scars : {false, true}) {
      const Tissue start = noisy_tissue(131, Precision::f64, scars);
      const double difference =
          largest_difference(stepped(start, {version}, 200), stepped(start, {emulated_name(version)}, 200));
      EXPECT_LT(difference, 1e-12) << version;
      largest = std::max(largest, difference);
    }
  }
  RecordProperty("largest_difference", fmt::format("{:.1e}", largest));
}

TEST_F(Assignment, CountsShowWhatEachVersionSaves) {
  const auto counts = [](const cardiac::Setup& setup) { return *count_accesses(setup, 192); };
  const AccessCounts v1 = counts({"v1"}), v3 = counts({"v3"}), v4 = counts({"v4"}), v4t = counts({"v4t"});
  EXPECT_EQ(v1.per_step(v1.total.launches), 4);
  EXPECT_EQ(counts(with_ghosts({"v1"}, "inside")).total.launches, 3);
  EXPECT_EQ(counts(with_ghosts({"v3"}, "launch")).total.launches, 2);
  EXPECT_EQ(v3.per_update(v3.total.global_loads.values), 6);
  EXPECT_EQ(v3.per_update(v3.total.global_stores.values), 2);
  EXPECT_EQ(v3.per_update(v3.total.global_stores.sectors), 2 * 4 / 32.0);
  EXPECT_EQ(v4.per_update(v4.total.global_loads.values), 2 + 2 / 64.0 + 2 / 4.0);
  EXPECT_EQ(v4.per_update(v4.total.shared_loads.values), 4);
  EXPECT_EQ(v4t.per_step(v4t.total.launches), 0.25);
  EXPECT_EQ(v4t.per_update(v4t.total.global_stores.values), 0.5);
}

TEST_F(Assignment, CountsAreNsightComputes) {
  // Measured on an H100 at n = 64.
  const emulator::Counts tall = count_accesses(BlockShape{4, 32}.applied_to({"v4", Precision::f64}), 64)->total;
  EXPECT_EQ(tall.global_loads.requests, 576);
  EXPECT_EQ(tall.global_loads.sectors, 4160);
  EXPECT_EQ(tall.global_stores.sectors, 2048);
  EXPECT_EQ(tall.shared_loads.wavefronts, 2048);
  EXPECT_EQ(tall.shared_loads.bank_conflicts, 1024);
  EXPECT_EQ(tall.shared_stores.requests, 448);
  EXPECT_EQ(tall.shared_stores.wavefronts, 1088);
  EXPECT_EQ(tall.shared_stores.bank_conflicts, 256);
}

TEST_F(Assignment, ATraceNamesTheCellsOfEachLine) {
  const std::vector<LaunchTrace> launches = trace_block(BlockShape{32, 4}.applied_to({"v4"}), 40, 35, 9);
  ASSERT_EQ(launches.size(), 1U);
  const LaunchTrace& v4 = launches[0];
  EXPECT_EQ(v4.source, "v4.cu");
  EXPECT_EQ(v4.trace.block, (emulator::Index3{1, 2}));
  EXPECT_THAT(cells_of(v4, 1, 3, "E[c] = e"), testing::ElementsAre(CellAccess{"E", 35, 9}));
  EXPECT_THAT(cells_of(v4, 1, 0, "E_prev[c + west]"),
              testing::ElementsAre(CellAccess{"E_prev", 31, 9}, CellAccess{"tile", 31, 9}));
  EXPECT_THAT(cells_of(v4, 1, 7, "E_prev[c + east]"),
              testing::ElementsAre(CellAccess{"E_prev", 38, 9}, CellAccess{"tile", 40, 9}));
  EXPECT_EQ(v4.trace.warps[1].back().lanes.exited, ~0xFFU) << "lanes beyond the edge have left";
}

TEST_F(Assignment, ATraceHasEveryLaunchOfAPass) {
  const std::vector<LaunchTrace> v1 = trace_block({"v1", Precision::f64}, 300, 299, 0);
  ASSERT_EQ(v1.size(), 4U);
  EXPECT_EQ(v1[0].source, "mirror_edges.cuh");
  EXPECT_THAT(cells_of(v1[0], 0, 0, "= west"), testing::ElementsAre(CellAccess{"E_prev", -1, 256}));
  EXPECT_EQ(v1[3].kernel, "solve_r<double>");

  const LaunchTrace v4t = trace_block({"v4t"}, 100, 30, 0).front();
  EXPECT_THAT(cells_of(v4t, 0, 0, "R_prev[c]"), testing::Contains(CellAccess{"R_prev", 20, 4}));
  EXPECT_THAT(cells_of(v4t, 0, 0, "tile[y][x] = e"),
              testing::AllOf(testing::SizeIs(4), testing::Each(CellAccess{"tile", 20, -4})));
  EXPECT_THAT(test::refusal([] { trace_block({"v3"}, 10, 10, 0); }), HasSubstr("no cell (10, 0)"));
  EXPECT_THAT(test::refusal([] { trace_block({"v5"}, 10, 0, 0); }), HasSubstr("v5 cannot be emulated"));
}

TEST_F(Assignment, NoSpeedIsClaimedForAnEmulatedVersion) {
  Session session(classic_on(32), {"v3-emulated"});
  for (int step = 0; step < 3; ++step) session.single_step();
  EXPECT_EQ(session.snapshot().main().run_state.steps, 3);
  EXPECT_EQ(session.snapshot().main().cells_per_second(), 0);
  EXPECT_THAT(test::refusal([&] { session.start_race("serial", "v3-emulated"); }), HasSubstr("no speed"));
  EXPECT_THAT(test::refusal([] { run_benchmark({{"v3-emulated"}, 32}); }), HasSubstr("no speed"));
  for (const BenchCase& what : all_versions({}, 32, false)) EXPECT_FALSE(find_kernel(what.setup.kernel).is_emulated());
}

TEST(KernelTable, SaysWhatEachVersionBuildsOn) {
  std::string chain;
  for (std::string name = "v5"; !name.empty(); name = find_kernel(name).builds_on) {
    chain += name + " ";
    EXPECT_FALSE(embedded("sim/cardiac/kernels/" + find_kernel(name).source).empty());
  }
  EXPECT_EQ(chain, "v5 v4t v4 v3 v2 v1 serial ");
  EXPECT_EQ(find_kernel("v3-emulated").builds_on, "v2");
}

}  // namespace
}  // namespace rotor::cardiac
