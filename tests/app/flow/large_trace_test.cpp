#include "app/panels/flow/visible_bars.hpp"
#include "sim/flow/trace_file.hpp"
#include "tests/app/window_driver.hpp"

namespace rotor::app::dataflow {
namespace {

TEST(VisibleBars, LaterOnesCoverEarlierOnesInTheirLane) {
  const std::vector<Bar> bars{{0, 2, 4, 0}, {0, 0, 10, 1}, {1, 0, 10, 2}, {0, 3, 5, 3}};
  EXPECT_THAT(visible_pieces(bars, 2, 10),
              testing::UnorderedElementsAre(Bar{0, 0, 3, 1}, Bar{0, 5, 10, 1}, Bar{1, 0, 10, 2}, Bar{0, 3, 5, 3}));
}

// Tasks that all run at once, each with as many copies and dependencies as the format allows in all.
flow::Trace crowded_trace(int steps) {
  flow::Trace trace{"lesson", "Crowded", "a card", "a runtime", "task();", {"Host", "GPU"}, {{"CPU"}}, {{"A", 8}}};
  for (int index = 0; index < steps; ++index) {
    flow::Step step{.name = "T", .place = 0, .line = 1, .end = 1};
    for (int copy = 0; copy < 40'000 / steps; ++copy) step.copies.push_back({0, 0, 1, (copy % 5) / 8.0, 1});
    for (int back = 1; back <= std::min(index, 19'000 / steps); ++back) step.after.push_back(index - back);
    trace.steps.push_back(step);
  }
  return trace;
}

TEST(LargeTrace, WhatIsDrawnFollowsThePixelsAndNotTheCopies) {
  test::WindowDriver window;
  for (const int steps : {20, 1000}) {
    window.drop(window.home().write("crowded.flow", flow::trace_text(crowded_trace(steps))));
    ASSERT_EQ(window.application().panel().name(), "flow");
    window.press(ImGuiKey_End);
    window.move_to(window.point_in("Timeline", {0.9F, 0.7F}));
    window.frames(3);
    EXPECT_THAT(window.application().panel().status(), testing::StartsWith("Step " + std::to_string(steps) + " of"));
    EXPECT_LT(ImGui::GetDrawData()->TotalVtxCount, 100'000) << steps;
    window.snap("crowded-" + std::to_string(steps));
  }
}

}  // namespace
}  // namespace rotor::app::dataflow
