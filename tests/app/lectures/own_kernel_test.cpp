#include "app/panels/improve/improve_panel.hpp"
#include "tests/app/lectures/lecture.hpp"
#include "tests/sim/check/fixtures.hpp"

namespace rotor::test {
namespace {
using check::replaced;
using testing::HasSubstr;

void await_version(HeartWindow& window, const std::string& name) {
  window.until([&] { return !window.panel().heart().users.busy() && window.lane().kernel().version() == name; });
  window.frames(2);
}

const check::Difference& live_difference(HeartWindow& window) {
  window.until([&] { return window.panel().check_view().difference().result() != nullptr; });
  return window.panel().check_view().difference().result()->difference;
}

TEST(Lectures, PlantedBugs) {
  SKIP_WITHOUT_NVCC();
  use_rotor_as_worker();
  Lecture lecture("bugs");
  lecture.press(ImGuiKey_U);
  lecture.look("invitation");
  lecture.press(ImGuiKey_Enter);
  await_version(lecture, "my2");
  EXPECT_TRUE(lecture.shows("Verdict: wrong"));
  EXPECT_FALSE(live_difference(lecture)) << "a and b are equal in the live tissue";

  lecture.press(ImGuiKey_RightArrow);
  await_version(lecture, "my3");
  lecture.look("race");
  lecture.press(ImGuiKey_RightArrow);
  await_version(lecture, "my4");
  for (const check::Cell cell : live_difference(lecture).cells) EXPECT_EQ(std::max(cell.row, cell.column), 200);
  EXPECT_TRUE(live_difference(lecture));
  lecture.look_with_and_without_controls("halo");

  const check::Finding finding = lecture.application().services().users_version->findings.front();
  lecture.click("Fault 1");
  const app::heart::WarpView& warp = lecture.panel().warp();
  lecture.until([&] { return !warp.busy() && !warp.steps().empty(); });
  EXPECT_EQ(warp.steps()[warp.position()].line->line, finding.line);
  EXPECT_EQ(warp.result()->launches.at(0).trace.block, finding.witness->site.block);
  EXPECT_EQ(warp.warp(), finding.witness->site.thread.y);
  lecture.look_with_and_without_controls("thread");

  lecture.click("Table");
  lecture.until([&] { return !warp.busy() && warp.result()->counts.size() == 10; });
  lecture.look("counts");
  lecture.click("Source");
  lecture.click("Diff");
  lecture.look("diff");

  lecture.click("my1");
  await_version(lecture, "my1");
  ASSERT_EQ(lecture.lane().kernel().is_emulated(), !gpu::device().available());
  if (!gpu::device().available()) return;
  for (const char* label : {"1024", "Race", "my1##lane1", "v3##lane2"}) lecture.click(label);
  lecture.until([&] {
    return lecture.snapshot().racing() && lecture.lane().setup.kernel == "my1" &&
           lecture.time() > lecture.snapshot().race_start + 5;
  });
  lecture.look("race-on-gpu");
  lecture.click("Speed-ups");
  lecture.click("Measure");
  lecture.until([&] { return !lecture.panel().measurements().running(); });
  lecture.look("speed-ups");
}

TEST(OwnKernel, IsCheckedAgainWhenSavedAndSurvivesAnError) {
  SKIP_WITHOUT_NVCC();
  use_rotor_as_worker();
  HeartWindow window;
  const std::string right = check::prelude + check::plain_kernel;
  window.drop(window.home().write("mine.cu", replaced(right, "j > m", "j >= m")));
  await_version(window, "my1");
  EXPECT_TRUE(window.shows("Verdict: wrong"));
  window.run_until(2);

  window.home().write("mine.cu", right);
  window.until([&] { return window.shows("Verdict: right"); });
  window.until([&] { return window.lane().kernel().is_emulated() != gpu::device().available(); });
  EXPECT_GE(window.time(), 2) << "the wave goes on";

  window.home().write("mine.cu", replaced(right, "return;", "return"));
  EXPECT_THAT(window.await_notice("goes on as it was"), HasSubstr("mine.cu:"));
  window.until([&] { return window.shows("Verdict: uncompiled") && window.shows("Fault 1"); });
  window.snap("own-error");
  window.run_until(window.time() + 1);
  EXPECT_EQ(window.lane().kernel().version(), "my1");

  window.press(ImGuiKey_S);
  window.click(tissue);
  window.await_notice("no map of scars");
  EXPECT_TRUE(window.lane().scenario().scars.empty());
}

TEST(Lectures, EvolutionOfAFirstAttempt) {
  SKIP_WITHOUT_NVCC();
  use_rotor_as_worker();
  Lecture lecture("attempt");
  lecture.click("Evolution");
  app::evolution::Evolution& evolution = lecture.front<app::evolution::ImprovePanel>().evolution();
  evolution.plan.population = 6;
  lecture.click("Example");
  lecture.press(ImGuiKey_S);
  lecture.until([&] { return evolution.users() != nullptr; });
  lecture.press(ImGuiKey_M);
  lecture.look("grammar");
  lecture.press(ImGuiMod_Shift | ImGuiKey_B);
  lecture.until(
      [&] { return evolution.generation() >= 2 && evolution.shown().crossover && evolution.shown().mutation; });
  lecture.press(ImGuiKey_Space);
  EXPECT_TRUE(lecture.shows("A mutation") && lecture.shows("A crossover"));
  lecture.look("breeding");

  lecture.press(ImGuiKey_F);
  lecture.until([&] { return !evolution.searching(); }, 240);
  ASSERT_NE(evolution.winner(), nullptr);
  lecture.click("Speed");
  EXPECT_EQ(lecture.shows("Whole program"), gpu::device().available());
  lecture.look_with_and_without_controls("winner");
  lecture.click("Save .cu");
  const std::vector<std::filesystem::path> files = lecture.exported();
  ASSERT_EQ(files.size(), 2);
  EXPECT_TRUE(check::check_source(check::read_source(files[0]), {}).results.at(0).right());
}

}  // namespace
}  // namespace rotor::test
