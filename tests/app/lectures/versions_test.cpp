#include "sim/cardiac/kernels/assignment/version.hpp"
#include "tests/app/lectures/lecture.hpp"

// The kernel lecture by its keys, as it is presented. kernels_test.cpp has its buttons, the race and the charts.
namespace rotor::test {
namespace {
using namespace cardiac;
using app::heart::Stage;

const app::heart::WarpView::Step& settled_step(Lecture& lecture) {
  lecture.settle();
  lecture.until([&] { return !lecture.panel().warp().busy(); });
  return lecture.panel().warp().steps().at(lecture.panel().warp().position());
}

TEST(Lectures, ComparingTheVersions) {
  Lecture lecture("comparison", "breakup");
  lecture.pause();
  const double interrupted_at = lecture.time();
  lecture.press(ImGuiMod_Ctrl | ImGuiKey_Tab);
  lecture.present();
  lecture.press(ImGuiKey_F2);
  const auto& bars = lecture.panel().comparison().bars();
  lecture.until([&] { return !bars.empty() && bars.front().cells_per_second > 0; });
  EXPECT_TRUE(lecture.snapshot().full_speed);
  EXPECT_EQ(bars.back().cells_per_second, 0);
  lecture.look("first");
  for (std::size_t i = 1; i < bars.size(); ++i) {
    lecture.press(ImGuiKey_0 + bars[i].version.key);
    lecture.until([&] { return lecture.lane().setup == bars[i].version.setup && bars[i].cells_per_second > 0; });
    lecture.frames(gpu::device().available() ? 30 : 2);
  }
  EXPECT_GT(bars.front().cells_per_second, 0) << "a bar stays";
  lecture.look("all");
  lecture.press(ImGuiKey_PageUp);
  lecture.until([&] { return lecture.lane().setup == bars[bars.size() - 2].version.setup; });
  lecture.press(ImGuiKey_F1);
  lecture.look("keys");
  lecture.press(ImGuiKey_F1);
  lecture.present(false);
  if (gpu::device().available()) {
    lecture.press(ImGuiKey_3);
    lecture.until([&] { return lecture.lane().setup.kernel == "v3"; });
    for (const char* option : {"A launch for ghost cells", "Copy to host each step"}) {
      lecture.click(option);
      lecture.until([&] { return bars.back().version.title.ends_with(option); });
      lecture.frames(30);
    }
  }
  lecture.look("controls");

  lecture.press(ImGuiKey_F2);
  lecture.until([&] { return lecture.lane().scenario().title != comparison_title; });
  EXPECT_EQ(lecture.time(), interrupted_at);
  EXPECT_FALSE(lecture.snapshot().running || lecture.snapshot().full_speed);
}

TEST(Lectures, ReadingTheVersions) {
  Lecture lecture("source");
  lecture.pause();
  lecture.click("Kernel");
  lecture.click("Source");
  lecture.click("v3##source");
  lecture.until([&] { return lecture.shows("v3.cu"); });
  lecture.look_with_and_without_controls("v3");
  lecture.press(ImGuiKey_Enter);
  lecture.press(ImGuiKey_RightArrow);
  lecture.settle();
  EXPECT_FALSE(lecture.shows("v4.cu")) << "the diff takes the place of the files";
  lecture.look_with_and_without_controls("diff");
  lecture.click("Diff");
  EXPECT_TRUE(lecture.shows("v4.cu"));
  lecture.click("v5##source");
  lecture.until([&] { return lecture.shows("v5_row.cuh"); });
  lecture.look("v5");
}

TEST(Lectures, SteppingAWarp) {
  if (const std::string reason = emulation_unavailable_reason(); !reason.empty()) GTEST_SKIP() << reason;
  Lecture lecture("warp");
  lecture.hurry_until(60);
  lecture.pause();
  lecture.click("Kernel");
  lecture.click("Warp");
  lecture.press(ImGuiMod_Shift | ImGuiKey_B);
  settled_step(lecture);
  const auto sectors_of_the_last_store = [&] {
    settled_step(lecture);
    int sectors = 0;
    for (const auto& step : lecture.panel().warp().steps()) {
      for (const auto& access : step.line->accesses) sectors = access.sectors;
    }
    return sectors;
  };
  EXPECT_EQ(sectors_of_the_last_store(), 4);
  const int line = settled_step(lecture).line->line;
  lecture.look_with_and_without_controls("32x4");
  lecture.click("4 × 32");
  EXPECT_EQ(sectors_of_the_last_store(), 8);
  EXPECT_EQ(settled_step(lecture).line->line, line);
  lecture.look_with_and_without_controls("4x32");

  lecture.press(ImGuiKey_4);
  EXPECT_EQ(settled_step(lecture).launch->source, "v4.cu");
  lecture.press(ImGuiKey_Home);
  const auto step_until = [&](const auto& wanted) {
    while (!wanted(*lecture.panel().warp().steps().at(lecture.panel().warp().position()).line)) {
      const int before = lecture.panel().warp().position();
      lecture.press(ImGuiKey_RightArrow);
      ASSERT_GT(lecture.panel().warp().position(), before);
    }
  };
  step_until([](const emulator::LineStep& step) { return step.lanes.idle != 0 && !step.accesses.empty(); });
  lecture.look("idle");
  step_until([](const emulator::LineStep& step) { return step.ends_at_barrier; });
  lecture.look("barrier");
  step_until([](const emulator::LineStep& step) {
    return !step.accesses.empty() && step.accesses[0].shared.bank_conflicts > 0;
  });
  lecture.look_with_and_without_controls("conflicts");

  // 200 cells are six blocks of 32 and a quarter.
  lecture.press(ImGuiMod_Shift | ImGuiKey_B);
  lecture.click("Block picker", {0.99F, 0.01F});
  EXPECT_EQ(std::popcount(settled_step(lecture).line->lanes.exited), 24);
  lecture.look("edge");
  lecture.press(ImGuiKey_Enter);
  lecture.until([&] { return lecture.shows("Counts"); });
  EXPECT_EQ(lecture.panel().warp().result()->counts.size(), version_names.size());
  lecture.look_with_and_without_controls("table");
}

TEST(Lectures, CardsSideBySide) {
  Lecture lecture("cards");
  lecture.click("Kernel");
  lecture.click("Cards");
  const auto& series = lecture.panel().cards().series();
  const std::size_t built_in = series.size();
  EXPECT_EQ(series.front().origin, "recorded");
  lecture.look_with_and_without_controls("recorded");
  lecture.click("Tissue");
  lecture.drop("tests/data/cardiac/version-1-bench.json");
  lecture.until([&] { return series.size() == built_in + 1; });
  EXPECT_EQ(lecture.panel().heart().view.shown_stage(), Stage::cards);
  lecture.click("Speed-ups");
  lecture.press(ImGuiKey_Enter);
  lecture.until([&] { return series.back().origin == "measured here"; });
  lecture.click("Cards");
  lecture.look("three");
  lecture.drop(lecture.home().write(
      "other.csv", "kernel,precision,n,scars,spread,cells_per_second,hardware\nv5,f32,600,false,0,1e11,Other\n"));
  lecture.until([&] { return series.back().hardware == "Other"; });
  EXPECT_EQ(lecture.panel().cards().best(series[1], "v5")->n, 512) << "the recording's nearest grid stands in";
  lecture.look("nearest");
  lecture.drop(lecture.home().write("traces.csv", "time,ecg\n"));
  lecture.await_notice("not a Rotor benchmark");
}

}  // namespace
}  // namespace rotor::test
