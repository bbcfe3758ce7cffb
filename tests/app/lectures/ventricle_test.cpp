#include "tests/app/lectures/lecture.hpp"

namespace rotor::test {
namespace {

void next_volume_until(Lecture& lecture, const std::string& title, double time) {
  lecture.choose_scenario(ImGuiKey_9, title);
  lecture.pause_at(time);
}

TEST(Lectures, TheVentricle) {
  Lecture lecture("ventricle");
  const auto filaments = [&] { return lecture.lane().tip_scan.tip_count; };
  lecture.present();
  next_volume_until(lecture, "A normal beat", 60);
  EXPECT_EQ(filaments(), 0);
  lecture.look("beat");

  next_volume_until(lecture, "Tachycardia", 60);
  lecture.press(ImGuiKey_X);
  EXPECT_EQ(filaments(), 1);
  lecture.present(false);
  lecture.look("tachycardia");

  next_volume_until(lecture, "Fibrillation", 200);
  EXPECT_GT(filaments(), 1);
  lecture.press(ImGuiKey_Z);
  lecture.look("fibrillation");
  lecture.present();

  next_volume_until(lecture, "A scroll wave", 20);
  EXPECT_TRUE(lecture.panel().heart().view.see_through);
  next_volume_until(lecture, "A scroll ring", 20);
  EXPECT_TRUE(lecture.lane().tip_scan.filaments.at(0).is_closed());
  lecture.look("ring");
  next_volume_until(lecture, "Breakup by fibre rotation", 20);
  next_volume_until(lecture, "Niederer's benchmark", 2);
  lecture.present(false);
  lecture.look("benchmark");
}

}  // namespace
}  // namespace rotor::test
