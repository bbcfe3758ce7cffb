#include "tests/app/lectures/lecture.hpp"

namespace rotor::test {
namespace {

double measured_slope(Lecture& lecture) {
  lecture.press(ImGuiKey_Enter);
  lecture.until([&] { return !lecture.panel().analysis().measuring(); });
  return lecture.panel().analysis().curve().steepest_slope().value_or(NAN);
}

// Between the two latest beats that have ended at the first probe.
double difference_of_beats(Lecture& lecture) {
  std::vector<cardiac::Beat> beats = lecture.snapshot().beats[0];
  std::erase_if(beats, [](const cardiac::Beat& beat) { return !beat.apd; });
  return std::abs(beats.at(beats.size() - 1).apd.value_or(0) - beats.at(beats.size() - 2).apd.value_or(0));
}

TEST(Lectures, RestitutionAndBreakup) {
  Lecture lecture("restitution");
  lecture.present();
  lecture.choose_scenario(ImGuiKey_F9, "Alternans");
  lecture.pause_at(3600);
  EXPECT_GT(difference_of_beats(lecture), 60);
  EXPECT_GT(measured_slope(lecture), 2);
  lecture.look("alternans");

  lecture.choose_scenario(ImGuiKey_F10, "Restitution and breakup");
  lecture.press(ImGuiKey_I);
  lecture.pause_at(600);
  EXPECT_GT(measured_slope(lecture), 1.3);
  EXPECT_EQ(lecture.snapshot().layer.kind, cardiac::Layer::Kind::activation);
  lecture.look("activation");
  lecture.press(ImGuiKey_I);
  lecture.press(ImGuiKey_Space);
  lecture.until([&] { return lecture.lane().tip_scan.tip_count > 1; });
  EXPECT_GT(lecture.time(), 1000);
  lecture.pause_at(2600);
  lecture.present(false);
  lecture.look("breakup");
  lecture.present();

  lecture.press(ImGuiKey_Q);
  lecture.look("equations");
  lecture.rewrite_equations("tau_close = 150", "tau_close = 60");
  lecture.until([&] { return lecture.lane().scenario().model.value().constants.at(3) == 60; });
  lecture.press(ImGuiKey_A);
  lecture.press(ImGuiKey_R);
  lecture.press(ImGuiKey_Space);
  lecture.until([&] { return lecture.time() < 2000; });
  lecture.pause_at(1600);
  EXPECT_LT(measured_slope(lecture), 1);
  EXPECT_EQ(lecture.lane().tip_scan.tip_count, 1);
  EXPECT_LT(difference_of_beats(lecture), 3);
  lecture.look("flat");
}

}  // namespace
}  // namespace rotor::test
