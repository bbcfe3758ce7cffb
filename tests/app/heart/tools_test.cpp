#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include "tests/app/heart/heart_window.hpp"

namespace rotor::test {
namespace {
using namespace cardiac;
using testing::HasSubstr;

std::vector<std::pair<int, int>> excited_cells(const Tissue& field) {
  const Grid<float> grid = field.grid<float>();
  std::vector<std::pair<int, int>> cells;
  for (int y = 0; y < grid.n; ++y) {
    for (int x = 0; x < grid.n; ++x) {
      if (grid.e[grid.index(x, y)] > 0.5) cells.emplace_back(x, y);
    }
  }
  return cells;
}

TEST(HeartTools, AClickFromTheDesktopStartsAWaveThere) {
  HeartWindow window;
  window.open_quiet_tissue_and_pause();
  window.use_desktop_pointer();
  int left = 0, top = 0;
  glfwGetWindowPos(glfwGetCurrentContext(), &left, &top);
  const ImVec2 at = window.point_in(tissue, {0.25F, 0.7F});
  // A pointer that is already there would not be seen to move.
  const std::string click =
      fmt::format("xdotool mousemove 5 5 mousemove {:.0f} {:.0f} sleep 0.1 click 1", left + at.x, top + at.y);
  ASSERT_EQ(std::system(click.c_str()), 0);  // NOLINT(bugprone-command-processor): only numbers go in
  window.until([&] { return !excited_cells(window.field()).empty(); });
  window.run_for(5);

  const auto cells = excited_cells(window.field());
  EXPECT_GT(cells.size(), 60) << "the wave has not spread";
  ImVec2 sum;
  for (const auto& [x, y] : cells) sum += ImVec2(x + 0.5F, y + 0.5F) / 101;
  EXPECT_NEAR(sum.x / cells.size(), 0.25, 0.06);
  EXPECT_NEAR(sum.y / cells.size(), 0.7, 0.06);
}

TEST(HeartTools, AClickLandsOnItsCellAtAnySizeScaleAndZoom) {
  for (const auto& [size, scale] : {std::pair{app::WindowSize{1280, 720}, 1.0}, {{1111, 999}, 1.5}}) {
    HeartWindow window({.size = size});
    window.application().services().settings.ui_size = scale;
    window.open_quiet_tissue_and_pause();
    window.panel().heart().view.brush = app::heart::View::min_brush;
    window.click(tissue, {20.5F / 101, 77.5F / 101});
    // The cell under the pointer stays there while zooming, and follows it while panning.
    const ImVec2 cell = window.point_in(tissue, {60.5F / 101, 30.5F / 101}), moved = cell + ImVec2(-70, 90);
    window.scroll(cell, 6);
    window.drag(cell, moved, ImGuiMouseButton_Right);
    window.drag(moved, moved);
    EXPECT_THAT(excited_cells(window.field()), testing::ElementsAre(std::pair(60, 30), std::pair(20, 77)));
    EXPECT_GT(window.panel().heart().view.camera.zoom, 3);
  }
}

TEST(HeartTools, StimulateScarEraseAndDefibrillateShowOnTheScreen) {
  HeartWindow window;
  window.open_quiet_tissue_and_pause();
  window.drag(window.point_in(tissue, {0.2F, 0.8F}), window.point_in(tissue, {0.8F, 0.8F}));
  window.click("Scar");
  window.drag(window.point_in(tissue, {0.2F, 0.3F}), window.point_in(tissue, {0.8F, 0.3F}));
  window.press(ImGuiKey_E);
  window.click(tissue, {0.7F, 0.3F});
  window.settle();
  EXPECT_THAT(window.colour_at({0.5F, 0.8F}), is_colour(colour_of_e(1)));
  EXPECT_THAT(window.colour_at({0.5F, 0.3F}), is_colour(render::scar_colour));
  EXPECT_THAT(window.colour_at({0.7F, 0.3F}), is_colour(colour_of_e(0)));
  window.click("Defibrillate");
  window.settle();
  EXPECT_THAT(window.colour_at({0.7F, 0.3F}), is_colour(colour_of_e(1)));
  EXPECT_THAT(window.colour_at({0.5F, 0.3F}), is_colour(render::scar_colour));

  window.click("Recovery");
  window.click("Grey");
  EXPECT_THAT(window.colour_at({0.7F, 0.3F}), is_colour(render::find_colour_map("Grey").at(0)));
  window.click("Scars##clear");
  window.click("Phase");
  window.settle();
  EXPECT_THAT(window.colour_at({0.5F, 0.3F}), is_colour(render::cyclic_colour_map().at(0)));
}

TEST(HeartTools, AProbeSeesThePacemakersBeats) {
  HeartWindow window;
  window.open_quiet_tissue_and_pause();
  window.click("Probe");
  window.click(tissue, {0.5F, 0.5F});
  window.click("Pacemaker");
  window.click(tissue, {0.3F, 0.3F});
  window.click("Pace", {0.8F, 0.5F});
  window.click("Play");
  window.run_until(window.time() + 200);
  int beats = 0;
  bool excited = false;
  for (const Sample& sample : window.snapshot().recent_samples)
    beats += !std::exchange(excited, sample.e[0] > 0.5) && excited ? 1 : 0;
  EXPECT_GE(beats, 2);
  EXPECT_NEAR(window.lane().scenario().probes.at(0).x, 0.5, 0.01);
}

TEST(HeartTools, KeysSlidersStepAndTimelineDriveTheLab) {
  HeartWindow window;
  window.press(ImGuiKey_4);
  window.until([&] { return window.lane().scenario().title == "Classic" && window.time() > 60; });
  window.click("Timeline", {0.3F, 0.5F});
  window.settle();
  EXPECT_FALSE(window.snapshot().running);
  EXPECT_LT(window.time(), 0.6 * window.snapshot().checkpoint_times.back());
  const long long steps = window.lane().run_state.steps;
  window.click("Step");
  window.click("Model");
  window.click("M1", {0.999F, 0.5F});
  window.settle();
  EXPECT_EQ(window.lane().run_state.steps, steps + 1);
  EXPECT_EQ(window.lane().scenario().parameters.m1, 0.4);
  EXPECT_EQ(window.lane().run_state.parameters().m1, 0.07) << "it should ease in";
  window.click("Reset");
  window.settle();
  EXPECT_EQ(window.time(), 0);
  EXPECT_EQ(window.lane().run_state.parameters().m1, 0.4);
}

TEST(HeartTools, ABlowUpOffersTheLastGoodState) {
  HeartWindow window;
  window.run_until(12);
  window.panel().heart().client.edit([](Simulation& simulation) {
    const_cast<Tissue&>(simulation.tissue()).paint(Shape::everything(), Paint::set_e, NAN);
  });
  window.until([&] { return window.shows("Return to the last good state"); });
  window.snap("blown-up");
  window.click("Return to the last good state");
  window.settle();
  EXPECT_FALSE(window.snapshot().blown_up);
  EXPECT_GT(window.time(), 4);
}

TEST(HeartTools, BadInputLeavesTheSimulationRunning) {
  HeartWindow window;
  window.click("Kernel");
  window.type("Grid size", "-4");
  EXPECT_THAT(window.await_notice("not -4"), HasSubstr("grid size"));
  window.type("Grid size", "800000");
  window.await_notice("is free");
  window.drop(window.home().write("bad.toml", "version = 1\nn = 0"));
  window.await_notice("bad.toml:2:5");
  window.drop(window.home().write("cut.rotor", "Rotor state 1\n{"));
  window.await_notice("cut.rotor");
  window.run_until(window.time() + 1);
  EXPECT_EQ(window.lane().scenario().n, 200);
}

}  // namespace
}  // namespace rotor::test
