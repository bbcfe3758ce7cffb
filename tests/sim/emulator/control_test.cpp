#include <thread>

#include "tests/sim/emulator/fixtures.hpp"

namespace rotor::emulator {
namespace {

using testing::Each;

constexpr const char* store_active_mask = "activemask.b32 %r1; st.global.u32 [%rd1], %r1;";

TEST(Control, LanesReconvergeAfterABranchWhoseOtherSideLiesAtTheEnd) {
  SmallKernel small(std::string("setp.lt.u32 %p1, %r0, 5; @%p1 bra aside; join:") + store_active_mask +
                    "ret; aside: activemask.b32 %r2; st.global.u32 [%rd1+128], %r2; bra join;");
  small.run(32);
  EXPECT_THAT(std::span(small.out).first(32), Each(all_lanes));
  EXPECT_EQ(small.out[32], 0x1FU);
}

TEST(Control, LanesReconvergeAfterALoopOfUnequalLengthWhoseExitComesFirst) {
  SmallKernel small(std::string("mov.u32 %r2, 0; bra loop; after:") + store_active_mask +
                    "st.global.u32 [%rd1+128], %r2; ret;"
                    "loop: setp.eq.u32 %p1, %r2, %r0; @%p1 bra after; add.u32 %r2, %r2, 1; bra loop;");
  small.run(32);
  EXPECT_THAT(std::span(small.out).first(32), Each(all_lanes));
  for (unsigned lane = 0; lane < 32; ++lane) EXPECT_EQ(small.out[32 + lane], lane);
}

TEST(Control, LanesThatContinueWaitForTheRestOfTheIteration) {
  SmallKernel small(std::string("mov.u32 %r2, 0; loop:") + store_active_mask +
                    "add.u32 %r2, %r2, 1; setp.eq.u32 %p1, %r2, 3; @%p1 ret;"
                    "setp.lt.u32 %p2, %r0, 9; @%p2 bra loop; add.u32 %r3, %r2, 1; bra loop;");
  small.run(32);
  EXPECT_THAT(std::span(small.out).first(32), Each(all_lanes));
}

TEST(Control, AValueSurvivesFromAnEarlierIteration) {
  SmallKernel small(R"(mov.u32 %r2, 0;
    loop: add.u32 %r4, %r2, 100; add.u32 %r5, %r4, 100; st.global.u32 [%rd0+4], %r5;
    setp.ne.u32 %p1, %r2, 0; @%p1 bra kept; mov.u32 %r3, 42;
    kept: st.global.u32 [%rd0], %r3; add.u32 %r2, %r2, 1; setp.lt.u32 %p2, %r2, 3; @%p2 bra loop;)");
  small.run(1);
  EXPECT_EQ(small.out[0], 42U);
}

TEST(Control, AJumpTableChoosesForEachLane) {
  SmallKernel small(R"(table: .branchtargets a, b; and.b32 %r2, %r0, 1; brx.idx %r2, table;
    a: st.global.u32 [%rd1], 10; ret; b: st.global.u32 [%rd1], 20;)");
  small.run(3);
  EXPECT_THAT(std::span(small.out).first(4), testing::ElementsAre(10, 20, 10, 0));
}

TEST(Control, ABarrierWaitsForEveryThreadThatHasNotLeft) {
  SmallKernel small(R"(setp.ge.u32 %p1, %r0, 70; @%p1 bra done;
    mov.u32 %r2, tile; mad.lo.u32 %r3, %r0, 4, %r2; st.shared.u32 [%r3], %r0;
    bar.sync 0;
    mad.lo.u32 %r3, %r0, -4, %r2; ld.shared.u32 %r1, [%r3+276]; st.global.u32 [%rd1], %r1; done:)");
  small.run(128);
  for (unsigned thread = 0; thread < 70; ++thread) EXPECT_EQ(small.out[thread], 69 - thread);
}

TEST(Control, ALockIsPassedOnWithinAWarpAndBetweenWarps) {
  SmallKernel small(R"(try: atom.global.cas.b32 %r1, [%rd0], 0, 1; setp.ne.u32 %p1, %r1, 0; @%p1 bra try;
    ld.global.u32 %r2, [%rd0+4]; add.u32 %r2, %r2, 1; st.global.u32 [%rd0+4], %r2;
    atom.global.exch.b32 %r1, [%rd0], 0;)");
  small.run(40);
  EXPECT_EQ(small.out[1], 40U);
}

TEST(Control, SyncwarpsInDifferentBranchesMeet) {
  SmallKernel small(R"(setp.eq.u32 %p1, %r0, 31; @%p1 bra writer;
    bar.warp.sync -1; ld.global.u32 %r1, [%rd0+124]; st.global.u32 [%rd1], %r1; ret;
    writer: st.global.u32 [%rd1], 5; bar.warp.sync -1;)");
  small.run(32);
  EXPECT_THAT(std::span(small.out).first(32), Each(5U));
}

TEST(Control, AShuffleWhoseLanesNeverComeIsADeadlock) {
  SmallKernel small("setp.lt.u32 %p1, %r0, 4; @%p1 bra on; shfl.sync.idx.b32 %r1, %r0, 0, 31, -1; on: bar.sync 0;");
  EXPECT_EQ(small.fault(32).kind, Fault::Kind::deadlock);
}

TEST(Control, AtomicsOfAllBlocksAddUp) {
  SmallKernel small("red.global.add.u32 [%rd0], 1;");
  small.run(100, 300);
  EXPECT_EQ(small.out[0], 30000U);
}

TEST(Control, AnEndlessLoopMeetsTheStepLimit) {
  SmallKernel small(".loc 1 7 0\nagain: bar.sync 0; bra again;");
  const Fault fault = small.fault(64, 1000, {.step_limit = 1000});
  EXPECT_EQ(fault.kind, Fault::Kind::step_limit);
  EXPECT_THAT(fault.what(), testing::ContainsRegex("k.cu:7: thread .* of block .0, 0. is still in this loop"));
}

TEST(Control, AnEndlessLoopCanBeStopped) {
  SmallKernel small("again: bra again;");
  std::stop_source source;
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    source.request_stop();
  });
  EXPECT_FALSE(
      small.run(32, 1000, {.step_limit = std::numeric_limits<std::int64_t>::max(), .stop = source.get_token()}));
}

}  // namespace
}  // namespace rotor::emulator
