#include "sim/emulator/observers/counters.hpp"
#include "sim/emulator/observers/trace.hpp"
#include "tests/sim/emulator/fixtures.hpp"

namespace rotor::emulator {
namespace {

Access access_of(int bytes, const std::function<int(int lane)>& element, LaneMask lanes = all_lanes) {
  Access access{.bytes = bytes, .lanes = lanes};
  for (int lane = 0; lane < warp_size; ++lane) access.addresses[lane] = Address(element(lane)) * bytes;
  return access;
}

std::pair<int, int> passes(int bytes, const std::function<int(int lane)>& element, LaneMask lanes = all_lanes) {
  const SharedCost cost = shared_cost(access_of(bytes, element, lanes));
  return {cost.wavefronts, cost.bank_conflicts};
}

TEST(AccessCost, Sectors) {
  EXPECT_EQ(count_sectors(access_of(4, [](int lane) { return lane; })), 4);
  EXPECT_EQ(count_sectors(access_of(4, [](int lane) { return lane + 1; })), 5);
  EXPECT_EQ(count_sectors(access_of(8, [](int lane) { return lane * 100; })), 32);
  EXPECT_EQ(count_sectors(access_of(8, [](int lane) { return lane * 100; }, 0b101)), 2);
  EXPECT_EQ(count_sectors(access_of(8, [](int) { return 3; })), 1);
}

TEST(AccessCost, BanksOfWords) {
  EXPECT_EQ(passes(4, [](int lane) { return lane; }), std::pair(1, 0));
  EXPECT_EQ(passes(4, [](int) { return 7; }), std::pair(1, 0));
  EXPECT_EQ(passes(4, [](int lane) { return 2 * lane; }), std::pair(2, 1));
  EXPECT_EQ(passes(4, [](int lane) { return 32 * lane; }), std::pair(32, 31));
  EXPECT_EQ(passes(4, [](int lane) { return 33 * lane; }), std::pair(1, 0));
  EXPECT_EQ(passes(1, [](int lane) { return lane; }), std::pair(1, 0));
}

// As Nsight Compute counts them on an H100.
TEST(AccessCost, BanksOfWiderValues) {
  EXPECT_EQ(passes(8, [](int lane) { return lane; }), std::pair(2, 0));
  EXPECT_EQ(passes(8, [](int) { return 7; }), std::pair(1, 0));
  EXPECT_EQ(passes(8, [](int lane) { return lane / 2; }), std::pair(1, 0));
  EXPECT_EQ(passes(8, [](int lane) { return 2 * lane; }), std::pair(4, 2));
  EXPECT_EQ(passes(8, [](int lane) { return lane % 16; }), std::pair(2, 0));
  EXPECT_EQ(passes(8, [](int lane) { return lane / 4 * 2 + lane % 2; }), std::pair(1, 0));
  EXPECT_EQ(passes(8, [](int lane) { return lane; }, 0x00010001), std::pair(2, 1));
  EXPECT_EQ(passes(16, [](int lane) { return lane; }), std::pair(4, 0));
  EXPECT_EQ(passes(16, [](int lane) { return lane; }, 0x55555555), std::pair(4, 2));

  Access store = access_of(8, [](int) { return 7; });
  store.kind = Access::Kind::store;
  EXPECT_EQ(shared_cost(store).wavefronts, 2);
}

constexpr const char* branching = R"(
  .loc 1 10 0
  setp.ge.u32 %p1, %r0, 36; @%p1 bra done;
  .loc 1 11 0
  setp.lt.u32 %p2, %r0, 8; @%p2 bra meet;
  .loc 1 12 0
  ld.global.u32 %r1, [%rd1]; mov.u32 %r2, tile; mad.lo.u32 %r2, %r0, 8, %r2; st.shared.u32 [%r2], %r1;
  meet:
  .loc 1 13 0
  bar.sync 0;
  .loc 1 14 0
  st.u32 [%rd1], %r0;
  done:)";

TEST(Counter, AddsUpBlocksAndLaunches) {
  SmallKernel small(branching);
  Counter counter;
  small.run(64, 2, {.observer = &counter});
  small.run(64, 1, {.observer = &counter});
  const Counts& counts = counter.counts();
  EXPECT_EQ(counts.launches, 2);
  EXPECT_EQ(counts.global_loads, (GlobalCounts{.values = 3L * 28, .requests = 3L * 2, .sectors = 3L * 4}));
  EXPECT_EQ(counts.global_stores, (GlobalCounts{.values = 3L * 36, .requests = 3L * 2, .sectors = 3L * 5}));
  EXPECT_EQ(counts.shared_stores,
            (SharedCounts{.values = 3L * 28, .requests = 3L * 2, .wavefronts = 3L * 3, .bank_conflicts = 3}));
  EXPECT_EQ(counts.shared_loads, SharedCounts{});
}

TEST(Trace, FollowsEachWarpLineByLine) {
  SmallKernel small(branching);
  TraceRecorder recorder({1});
  small.run(64, 3, {.observer = &recorder});
  const BlockTrace& trace = recorder.trace();
  ASSERT_EQ(trace.warps.size(), 2U);
  std::vector<int> lines;
  for (const LineStep& step : trace.warps[0]) lines.push_back(step.line);
  ASSERT_THAT(lines, testing::ElementsAre(1, 10, 11, 12, 13, 14));

  const LineStep& divergent = trace.warps[0][3];
  EXPECT_EQ(divergent.lanes, (LaneStates{.active = ~0xFFU, .idle = 0xFF}));
  ASSERT_EQ(divergent.accesses.size(), 2U);
  EXPECT_EQ(divergent.accesses[0].sectors, 3);
  EXPECT_EQ(divergent.accesses[1].addresses[9], 72U);
  EXPECT_EQ(divergent.accesses[1].shared.bank_conflicts, 1);
  EXPECT_TRUE(trace.warps[0][4].ends_at_barrier);
  EXPECT_EQ(trace.warps[1].back().barriers_passed, 1);
  EXPECT_EQ(trace.warps[1].back().lanes, (LaneStates{.active = 0xF, .exited = ~0xFU}));
}

TEST(Trace, ShowsLanesThatWaitAtABarrier) {
  SmallKernel small("setp.lt.u32 %p1, %r0, 8; @%p1 bra aside; bar.sync 0; ret;\n.loc 1 20 0\naside: st.u32 [%rd1], 1;");
  TraceRecorder recorder({});
  small.run(32, 1, {.observer = &recorder});
  const std::vector<LineStep>& steps = recorder.trace().warps[0];
  const auto aside = std::ranges::find(steps, 20, &LineStep::line);
  ASSERT_NE(aside, steps.end());
  EXPECT_EQ(aside->lanes, (LaneStates{.active = 0xFF, .waiting = ~0xFFU}));
}

TEST(Trace, OfOneBlockRunsNoOther) {
  SmallKernel small("red.global.add.u32 [%rd0], %r9;");
  small.run(1, 9, {.only_block = Index3{5}});
  EXPECT_EQ(small.out[0], 5U);
}

TEST(Trace, OfALongLoopIsCutShort) {
  SmallKernel small("again: ld.global.u32 %r1, [%rd1]; bra again;");
  TraceRecorder recorder({});
  small.fault(1, 1, {.observer = &recorder, .step_limit = 4 * max_trace_entries});
  EXPECT_TRUE(recorder.trace().truncated);
}

}  // namespace
}  // namespace rotor::emulator
