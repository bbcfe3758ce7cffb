#include "sim/cell/built_in.hpp"
#include "tests/app/lectures/lecture.hpp"

namespace rotor::test {
namespace {
using testing::HasSubstr;

TEST(Models, ASavedFileChangesTheRunningTissueUnlessItIsBad) {
  HeartWindow window;
  const std::string text = cell::find_built_in_model("fitzhugh-nagumo")->model()->source;
  const auto save = [&](const std::string& more) {
    return window.home().write("cell.mmt", text.substr(0, text.find("[[protocol]]")) + more);
  };
  window.drop(save(""));
  window.until([&] { return window.lane().scenario().model && window.time() > 1; });
  EXPECT_EQ(window.lane().tip_scan.tip_count, 1);
  window.pause();
  const double time = window.time();

  save("added = 2 * time\n");
  window.until([&] { return window.equations().find("added") != std::string::npos; });
  EXPECT_EQ(window.time(), time);
  save("broken = 2 *\n");
  EXPECT_THAT(window.await_notice("cell.mmt"), HasSubstr("broken = 2 *"));
  EXPECT_THAT(window.equations(), HasSubstr("added"));
  window.drop(window.home().write("other.mmt", "[[model]]\nc.x = 0\n[c]\nt = 0 bind time\ndot(x) = 1\n"));
  window.await_notice("membrane_potential");
}

TEST(Models, TypedEquationsThatAreBadLeaveTheWaveAlone) {
  Lecture window("typed");
  window.click("Model");
  window.look("aliev-panfilov");
  window.click("Equations");
  window.rewrite_equations("- E * R", "- E * Q");
  ASSERT_TRUE(window.panel().editor().problem());
  EXPECT_THAT(window.panel().editor().problem().value().message, HasSubstr("- E * Q"));
  EXPECT_FALSE(window.lane().scenario().model);
  window.look("error");
  window.click("Mend it");
  window.look("editing");
  window.click("Cancel (Esc)");
  window.click("Show the running model");

  window.rewrite_equations("- E * R", "+ 9 * E^4");
  window.until([&] { return window.panel().editor().problem().has_value(); });
  EXPECT_THAT(window.panel().editor().problem().value().message, HasSubstr("+ 9 * E^4"));
  window.run_until(window.time() + 5);
  EXPECT_EQ(window.lane().tip_scan.tip_count, 1);
}

TEST(Models, HaveSlidersViewsAndSource) {
  Lecture window("models");
  window.choose_scenario(ImGuiKey_F4, "Fenton-Karma, set 1");
  window.choose_scenario(ImGuiKey_F4, "Fenton-Karma, set 3");
  window.click("Model");
  window.click("Models");
  window.snap("models-menu");
  window.click("Mitchell-Schaeffer##Models");
  window.until([&] { return window.lane().scenario().title == "Mitchell-Schaeffer"; });
  window.hurry_until(500);
  window.pause();
  const cardiac::Dynamics before = window.lane().scenario().model.value();
  window.click("tau_close##membrane.tau_close", {0.25F, 0.5F});
  window.settle();
  EXPECT_NEAR(window.lane().scenario().model.value().constants.at(3), 75, 5);
  EXPECT_EQ(window.lane().scenario().model.value().cell, before.cell) << "nothing is read or compiled again";

  window.click("Variables");
  window.click("membrane.J_out##Variables");
  window.until([&] { return window.snapshot().layer.variable == "membrane.J_out"; });
  EXPECT_NEAR(window.snapshot().layer_span.from, -0.95 / 6, 0.015);
  window.look("current");

  window.press(ImGuiKey_W);
  window.drag(window.point_in(tissue, {0.1F, 0.2F}), window.point_in(tissue, {0.9F, 0.6F}));
  window.settle();
  EXPECT_NEAR(window.lane().scenario().line.value_or(cardiac::Line{}).to.y, 0.6, 0.01);

  window.click("Kernel");
  window.click("Source");
  window.look("source");
  window.click("Race");
  EXPECT_TRUE(window.shows("Only for Aliev-Panfilov"));
  window.snap("models-race");
  window.click("Go to Aliev-Panfilov");
  window.until([&] { return window.snapshot().racing(); });
}

}  // namespace
}  // namespace rotor::test
