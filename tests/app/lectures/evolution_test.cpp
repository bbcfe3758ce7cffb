#include "app/panels/improve/improve_panel.hpp"
#include "tests/app/lectures/lecture.hpp"

namespace rotor::test {
namespace {
using app::evolution::Evolution;

void race_the_winner(Lecture& lecture, const Evolution& evolution) {
  for (const char* label : {"Heart", "Kernel", "2048", "As fast as it goes", "evolved"}) lecture.click(label);
  lecture.until([&] { return lecture.lane().setup.kernel == "evolved"; });
  EXPECT_EQ(lecture.lane().layout.steps_per_pass, evolution.best().switches.at("STEPS"));
  lecture.click("Source");
  lecture.look("source");
  for (const char* label : {"Race", "v4##lane1", "evolved##lane2"}) lecture.click(label);
  lecture.until([&] {
    const cardiac::Snapshot& now = lecture.snapshot();
    return now.racing() && now.lanes[1].setup.kernel == "evolved" && now.lanes[1].run_state.time > now.race_start + 2;
  });
  lecture.look("race");
}

TEST(Lectures, Evolution) {
  const bool live = improve::search_unavailable_reason().empty();
  Lecture lecture("evolution");
  lecture.click("Evolution");
  const Evolution& evolution = lecture.front<app::evolution::ImprovePanel>().evolution();
  lecture.press(ImGuiKey_R);
  lecture.click("Method");
  lecture.look("method");
  lecture.press(live ? ImGuiKey_S : ImGuiKey_Space);
  lecture.until([&] { return evolution.generation() >= 3; });
  lecture.press(ImGuiKey_Space);
  EXPECT_TRUE(lecture.shows("Speeds"));
  EXPECT_GT(evolution.best().switches.at("STEPS"), 1);
  lecture.look("paused");

  lecture.press(ImGuiKey_Space);
  lecture.press(live ? ImGuiKey_F : ImGuiKey_End);
  lecture.until([&] { return !evolution.searching(); });
  ASSERT_NE(evolution.winner(), nullptr);
  lecture.look_with_and_without_controls("winner");
  if (live) race_the_winner(lecture, evolution);
}

}  // namespace
}  // namespace rotor::test
