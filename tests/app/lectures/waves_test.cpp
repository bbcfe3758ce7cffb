#include "sim/cardiac/tissue/diagnostics.hpp"
#include "tests/app/lectures/lecture.hpp"

namespace rotor::test {
namespace {

bool is_quiet(Lecture& lecture) {
  lecture.press(ImGuiKey_Space);
  const double highest = cardiac::Diagnostics().norms(lecture.field()).max;
  lecture.press(ImGuiKey_Space);
  return highest < 0.05;
}

TEST(Lectures, SpiralWaves) {
  Lecture lecture("waves");
  lecture.present();
  lecture.choose_scenario(ImGuiKey_1, "Normal beat");
  lecture.hurry_until(260);
  EXPECT_EQ(lecture.lane().tip_scan.tip_count, 0);
  lecture.press(ImGuiKey_V);
  lecture.look("recovery");
  lecture.press(ImGuiKey_V);
  lecture.press(ImGuiKey_V);
  EXPECT_EQ(lecture.panel().heart().view.field, app::heart::Field::e);

  lecture.choose_scenario(ImGuiKey_2, "Early beat");
  lecture.hurry_until(200);
  EXPECT_GE(lecture.lane().tip_scan.tip_count, 1);
  lecture.choose_scenario(ImGuiKey_3, "Stable spiral");
  lecture.hurry_until(150);
  lecture.press(ImGuiKey_V);
  lecture.press(ImGuiKey_V);
  lecture.look("phase");
  lecture.press(ImGuiKey_V);

  lecture.choose_scenario(ImGuiKey_5, "Breakup");
  lecture.hurry_until(780);
  EXPECT_GT(lecture.lane().tip_scan.tip_count, 10);
  // Tips can be followed only if they move little between frames, however slow those are.
  lecture.panel().heart().client.post([](cardiac::Session& session) { session.pacer().pace = 30; });
  lecture.until([&] { return lecture.panel().heart().trails.segments().size() > 300; });
  lecture.look("fibrillation");
  lecture.present(false);
  lecture.look("controls");
  lecture.click("Timeline", {0.35F, 0.5F});
  lecture.settle();
  EXPECT_EQ(lecture.lane().tip_scan.tip_count, 1);
  lecture.click("Timeline", {0.999F, 0.5F});
  lecture.settle();
  lecture.present();
  lecture.until([&] {
    lecture.press(ImGuiKey_LeftArrow);
    lecture.settle();
    return lecture.lane().tip_scan.tip_count == 1;
  });
  EXPECT_GT(lecture.time(), 400);
  lecture.look("rewound");
  lecture.press(ImGuiKey_Space);
  lecture.hurry_until(650);
  lecture.click(tissue, {0.3F, 0.3F});
  lecture.press(ImGuiKey_Space);
  lecture.press(ImGuiKey_D);
  lecture.settle();
  lecture.press(ImGuiKey_Space);
  lecture.hurry_until(lecture.time() + 120);
  EXPECT_EQ(lecture.lane().tip_scan.tip_count, 0);
  lecture.hurry_until(lecture.time() + 80);
  EXPECT_TRUE(is_quiet(lecture));

  lecture.choose_scenario(ImGuiKey_7, "Anchored spiral");
  lecture.hurry_until(200);
  EXPECT_FALSE(is_quiet(lecture));
  lecture.press(ImGuiKey_S);
  lecture.drag(lecture.point_in(tissue, {0.5F, 0.5F}), lecture.point_in(tissue, {0.5F, 0.999F}));
  lecture.look("ablation");
  lecture.hurry_until(lecture.time() + 300);
  EXPECT_TRUE(is_quiet(lecture));
  EXPECT_THAT(lecture.application().services().notices.current(), testing::IsEmpty());
}

}  // namespace
}  // namespace rotor::test
